; expect: correct
define b64 @src(b64 %x) {
  %a = alloca b64
  store b64 %x, ptr %a
  %r = load b64, ptr %a
  ret b64 %r
}

define b64 @tgt(b64 %x) {
  ret b64 %x
}
