; expect: incorrect
; The third double is returned on the x87 stack, and is never put there.
; RUN: llc -mtriple=x86_64-linux-gnu -global-isel < %s
define <3 x double> @f(<3 x double> %x) {
entry:
  ret <3 x double> %x
}
