@x = alias i32 (), ptr @b
define i32 @a() {
  ret i32 1
}
define i32 @b() {
  ret i32 2
}
