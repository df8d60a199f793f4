; expect: correct
; A promise about memory is not one about the bytes of an argument.
define void @src(b64 %x, ptr %p) {
  store b64 %x, ptr %p
  ret void
}

define void @tgt(b64 %x, ptr %p) memory(argmem: write) {
  store b64 %x, ptr %p
  ret void
}
