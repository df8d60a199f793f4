; expect: correct
; What is left of an earlier pointer in the word, with the start of the new one, is no pointer that made a promise.
define void @src(ptr %p, ptr %q, ptr %r, i8 %x) {
  store ptr %r, ptr %p, align 8
  %inside = getelementptr i8, ptr %p, i64 3
  %ones = or i8 %x, -1
  %second = getelementptr i8, ptr %p, i64 2
  store i8 %ones, ptr %second
  store ptr %q, ptr %inside, align 1
  ret void
}

define void @tgt(ptr %p, ptr %q, ptr %r, i8 %x) {
  store ptr %r, ptr %p, align 8
  %inside = getelementptr i8, ptr %p, i64 3
  %second = getelementptr i8, ptr %p, i64 2
  store i8 -1, ptr %second
  store ptr %q, ptr %inside, align 1
  ret void
}
