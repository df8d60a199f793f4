; expect: correct
; Fast-math flags hold on every call that gives floats, not only on arithmetic.
define <2 x i1> @src(<2 x float> %x) {
  %reversed = call nnan <2 x float> @llvm.vector.reverse.v2f32(<2 x float> %x)
  %ordered = fcmp oeq <2 x float> %reversed, %reversed
  ret <2 x i1> %ordered
}

define <2 x i1> @tgt(<2 x float> %x) {
  ret <2 x i1> splat (i1 true)
}
