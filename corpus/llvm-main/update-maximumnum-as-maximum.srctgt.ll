; expect: incorrect
define float @src(ptr %p) {
  %r = atomicrmw fmaximumnum ptr %p, float +qnan monotonic
  ret float %r
}

define float @tgt(ptr %p) {
  %r = atomicrmw fmaximum ptr %p, float +qnan monotonic
  ret float %r
}
