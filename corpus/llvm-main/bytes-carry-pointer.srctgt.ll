; expect: correct
define i8 @src(ptr %p) {
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt(ptr %p) {
  %b = bitcast ptr %p to b64
  %f = select i1 true, b64 %b, b64 0
  %q = bitcast b64 %f to ptr
  %r = load i8, ptr %q
  ret i8 %r
}
