; expect: incorrect
; The flag makes poison of an infinity that is loaded.
define <2 x float> @src(ptr %p, <2 x i1> %mask) {
  %v = call <2 x float> @llvm.masked.load.v2f32.p0(ptr %p, i32 4, <2 x i1> %mask, <2 x float> zeroinitializer)
  ret <2 x float> %v
}

define <2 x float> @tgt(ptr %p, <2 x i1> %mask) {
  %v = call ninf <2 x float> @llvm.masked.load.v2f32.p0(ptr %p, i32 4, <2 x i1> %mask, <2 x float> zeroinitializer)
  ret <2 x float> %v
}
