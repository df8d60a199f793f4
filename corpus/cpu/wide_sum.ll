; expect: correct
; The sum that DAGCombiner's add-like reassociation made dearer. It takes a chain of four carries on each target.
; RUN: llc -mtriple=x86_64-linux-gnu < %s
; RUN: llc -mtriple=aarch64-linux-gnu -mcpu=neoverse-n1 < %s
; RUN: llc -mtriple=riscv64-linux-gnu < %s
define i256 @f(i256 %x, i256 %y) {
  %shifted = shl i256 %x, 64
  %odd = or i256 %shifted, 1
  %sum = add i256 %odd, %y
  ret i256 %sum
}
