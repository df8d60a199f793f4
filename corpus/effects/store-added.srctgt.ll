; expect: incorrect
; Another thread may be writing the next byte.
; reason: another thread
define void @src(ptr %p, ptr %q) {
  %n = getelementptr i8, ptr %p, i64 1
  %old = load i8, ptr %n
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  %n = getelementptr i8, ptr %p, i64 1
  %old = load i8, ptr %n
  store i8 1, ptr %p
  store i8 %old, ptr %n
  ret void
}
