$c = comdat any
@c = linkonce_odr global i32 0, comdat
define i32 @f() comdat($c) {
  %v = load i32, ptr @c
  ret i32 %v
}
