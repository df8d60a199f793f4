; expect: incorrect
; The guard of a rotation by 0 goes, but the `range` of the call stays.
; RUN: opt -passes=instsimplify -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, i8 %y) {
entry:
  %v1 = icmp ne i8 %x, 0
  %v2 = call range(i8 -128, 4) i8 @llvm.fshl.i8(i8 %y, i8 %y, i8 %x)
  %v3 = select i1 %v1, i8 %v2, i8 %y
  ret i8 %v3
}

declare i8 @llvm.fshl.i8(i8, i8, i8)
