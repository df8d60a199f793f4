; expect: correct
define ptr @src(ptr %p) {
  %b = load b64, ptr %p, align 8
  %r = bitcast b64 %b to ptr
  ret ptr %r
}

define ptr @tgt(ptr %p) {
  %r = load ptr, ptr %p, align 8
  ret ptr %r
}
