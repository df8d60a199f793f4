@s = private constant [2 x i8] c"b\00"
declare void @use(ptr)
define void @f() {
  call void @use(ptr @s)
  ret void
}
