; expect: incorrect
; The linker may replace @x.
@x = weak alias i32 (), ptr @a
define i32 @a() {
  ret i32 1
}
define i32 @b() {
  ret i32 2
}
define i32 @src() {
  %r = call i32 @x()
  ret i32 %r
}
define i32 @tgt() {
  ret i32 1
}
