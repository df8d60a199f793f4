; expect: incorrect
; Other modules read it through the table.
@g = internal global i32 0
@table = constant ptr @g
define void @f(i32 %x) {
  store i32 %x, ptr @g
  ret void
}
