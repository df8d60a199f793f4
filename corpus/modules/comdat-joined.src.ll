; expect: incorrect
; Another module's group may replace the one that now holds the function.
; reason: comdat
$c = comdat any
@c = linkonce_odr global i32 0, comdat
define i32 @f() {
  %v = load i32, ptr @c
  ret i32 %v
}
