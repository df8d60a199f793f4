; expect: incorrect
; The si-fold-operands bug of fold_or_all_ones.mir, reached from IR: element 0 is
; returned unchanged.
; SHOWS: 22
; DOES NOT SHOW: 14 16 17 18 19 20 21
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -
; INPUT: x=<1, 2>
; RIGHT: <0xffffffff, 7>
; WRONG: <0x1, 7>
; UPSTREAM: https://github.com/llvm/llvm-project/pull/189655
; NOTE: Instruction selection is right here. With -global-isel, 17 to 22 also emit the
; wrong move.

define <2 x i32> @fold_or_all_ones_vector(<2 x i32> %x) {
  %r = or <2 x i32> %x, <i32 -1, i32 5>
  ret <2 x i32> %r
}
