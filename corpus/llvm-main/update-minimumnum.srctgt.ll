; expect: correct
define float @src(float %x, float %y) {
  %p = alloca float
  store float %x, ptr %p
  %o = atomicrmw fminimumnum ptr %p, float %y monotonic
  %r = load float, ptr %p
  ret float %r
}

define float @tgt(float %x, float %y) {
  %r = call float @llvm.minimumnum.f32(float %x, float %y)
  ret float %r
}
