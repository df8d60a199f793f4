; expect: correct
; The bytes may be written, and no other thread uses them.
define void @src(ptr noalias writable dereferenceable(2) %p) {
  %n = getelementptr i8, ptr %p, i64 1
  %old = load i8, ptr %n
  store i8 1, ptr %p
  ret void
}

define void @tgt(ptr noalias writable dereferenceable(2) %p) {
  %n = getelementptr i8, ptr %p, i64 1
  %old = load i8, ptr %n
  store i8 1, ptr %p
  store i8 %old, ptr %n
  ret void
}
