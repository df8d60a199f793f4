; expect: incorrect
; One poison byte makes a whole integer poison.
define void @src(ptr %p, ptr %q) {
  %v = load b16, ptr %p
  store b16 %v, ptr %q
  ret void
}

define void @tgt(ptr %p, ptr %q) {
  %v = load i16, ptr %p
  store i16 %v, ptr %q
  ret void
}
