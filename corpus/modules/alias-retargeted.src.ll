; expect: incorrect
; reason: different pointer
; The symbol names another function.
@x = alias i32 (), ptr @a
define i32 @a() {
  ret i32 1
}
define i32 @b() {
  ret i32 2
}
