; expect: incorrect with LLVM 14
; RUN: llc -mtriple=aarch64-linux-gnu < %s
; LLVM 14, run under qemu-aarch64. f(0x120000, 1) must be 0x1201 and is 1. 15 is right.
define i32 @f(i32 %v, i32 %bias) {
  %up = shl i32 %v, 8
  %down = lshr i32 %v, 8
  %both = or i32 %down, %up
  %top = shl i32 %both, 16
  %half = ashr i32 %top, 16
  %r = add i32 %half, %bias
  ret i32 %r
}
