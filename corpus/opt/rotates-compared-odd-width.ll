; expect: incorrect
; Two rotations are joined by subtracting their amounts, also where the width is no power of two.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i3 %x, i3 %y, i3 %z, i3 %w) {
entry:
  %v1 = call i3 @llvm.fshl.i3(i3 %z, i3 %z, i3 %x)
  %v2 = call i3 @llvm.fshl.i3(i3 %y, i3 %y, i3 %w)
  %v3 = icmp eq i3 %v1, %v2
  ret i1 %v3
}

declare i3 @llvm.fshl.i3(i3, i3, i3)
