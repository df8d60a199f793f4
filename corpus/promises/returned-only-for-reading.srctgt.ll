; expect: incorrect
; The result is the argument, but the call lets it only be read through.
define ptr @same(ptr %p) {
  ret ptr %p
}

define void @src(ptr %p) {
  %r = call ptr @same(ptr returned %p)
  store i32 1, ptr %r
  ret void
}

define void @tgt(ptr %p) {
  %r = call ptr @same(ptr returned captures(ret: address, read_provenance) %p)
  store i32 1, ptr %r
  ret void
}
