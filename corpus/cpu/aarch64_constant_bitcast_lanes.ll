; expect: incorrect
; The bits 000001 000001 are the lanes 1, 4 and 0. The code returns 1, 1 and 0.
; RUN: llc -mtriple=aarch64-linux-gnu < %s
define <3 x i4> @f() {
  %r = bitcast <2 x i6> <i6 1, i6 1> to <3 x i4>
  ret <3 x i4> %r
}
