; expect: incorrect
; reason: memory
; The callee reads the string.
@s = private constant [2 x i8] c"a\00"
declare void @use(ptr)
define void @f() {
  call void @use(ptr @s)
  ret void
}
