; expect: incorrect
; The resolver gives another function.
@x = ifunc i32 (), ptr @resolve
define i32 @a() {
  ret i32 1
}
define i32 @b() {
  ret i32 2
}
define internal ptr @resolve() {
  ret ptr @a
}
define i32 @f() {
  %r = call i32 @x()
  ret i32 %r
}
