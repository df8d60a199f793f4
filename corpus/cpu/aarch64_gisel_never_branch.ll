; expect: incorrect
; RUN: llc -mtriple=aarch64-linux-gnu -global-isel < %s
; LLVM 18 to 22, run under qemu-aarch64. f(p, 1, 2.0) must be 10 and is 20: b.nv is always taken. SelectionDAG of 22 is right.
define i32 @f(ptr %p, i32 %n, float %x) {
entry:
  %never = fcmp false float %x, %x
  %big = icmp ugt i32 %n, 100
  %either = or i1 %never, %big
  br i1 %either, label %rare, label %usual
usual:
  store i32 1, ptr %p
  ret i32 10
rare:
  store volatile i32 2, ptr %p
  ret i32 20
}
