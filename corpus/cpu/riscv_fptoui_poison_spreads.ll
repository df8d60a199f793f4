; expect: incorrect
; The bytes are joined without a mask, so a poison lane overwrites its neighbours.
; RUN: llc -mtriple=riscv64-linux-gnu < %s
define <5 x i8> @f(<5 x float> %x) {
entry:
  %v1 = fptoui <5 x float> %x to <5 x i8>
  ret <5 x i8> %v1
}
