; expect: correct
; The two pointers share an object, but no byte.
; promise: value noalias
define void @src(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret void
}

define void @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %v = call i8 @stores(ptr %p, ptr %q)
  ret void
}

define i8 @stores(ptr noalias %p, ptr noalias %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  ret i8 0
}
