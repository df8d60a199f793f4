@g = internal global i32 0
@table = constant ptr @g
define void @f(i32 %x) {
  ret void
}
