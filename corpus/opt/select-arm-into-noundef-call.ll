; expect: incorrect
; The operand of a `noundef` call is simplified by a condition under which the call is merely unused.
; RUN: opt -passes=instcombine -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, i8 %y, i8 %z, i1 %c, i8 %w) {
entry:
  %v1 = select i1 %c, i8 %z, i8 %w
  %v2 = call noundef i8 @llvm.smax.i8(i8 %v1, i8 %y)
  %v3 = select i1 %c, i8 %x, i8 %v2
  ret i8 %v3
}

declare i8 @llvm.smax.i8(i8, i8)
