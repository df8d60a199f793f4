; expect: correct
; The second byte is never written, and becomes undef.
; promise: value initializes
define void @src(ptr initializes((0, 2)) dereferenceable(2) %p) {
  store i8 0, ptr %p
  ret void
}

define void @tgt(ptr %p) {
  store i16 0, ptr %p, align 1
  ret void
}
