@s = private constant [2 x i8] c"b\00"
@g = constant ptr @s
define i32 @f() {
  ret i32 0
}
