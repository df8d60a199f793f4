; expect: incorrect
; reason: memory
; Other modules reach the string through the table.
@s = private constant [2 x i8] c"a\00"
@g = constant ptr @s
define i32 @f() {
  ret i32 0
}
