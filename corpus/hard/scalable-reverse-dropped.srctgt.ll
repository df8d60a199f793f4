; expect: incorrect
; The lanes come back in the wrong order.
define <vscale x 2 x i32> @src(<vscale x 2 x i32> %v) {
  %r = call <vscale x 2 x i32> @llvm.vector.reverse.nxv2i32(<vscale x 2 x i32> %v)
  ret <vscale x 2 x i32> %r
}

define <vscale x 2 x i32> @tgt(<vscale x 2 x i32> %v) {
  ret <vscale x 2 x i32> %v
}
