; expect: incorrect
; The third double is returned through fldl, which quiets a signalling NaN.
; RUN: llc -mtriple=x86_64-linux-gnu < %s
define <3 x double> @f(<3 x double> %x) {
entry:
  ret <3 x double> %x
}
