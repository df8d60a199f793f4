; expect: incorrect
; `shl nuw nsw i1 x, 0` becomes `mul nsw` by 1, which is -1 in `i1`.
; RUN: opt -passes=reassociate -S %s

target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i1 %c, i1 %d) {
entry:
  %v1 = shl nuw nsw i1 %c, false
  %v2 = add i1 %v1, %d
  ret i1 %v2
}
