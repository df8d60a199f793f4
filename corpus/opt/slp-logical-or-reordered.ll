; expect: incorrect
; A chain of logical `or` is reordered, so that a condition that was guarded is tested first.
; RUN: opt -passes=slp-vectorizer -slp-threshold=-100 -S %s

target triple = "x86_64-unknown-linux-gnu"

define i1 @f(i1 %c, i1 %d, i1 %e, i1 %c4, i1 %c5, i1 %c6, i1 %c7) {
entry:
  %v1 = xor i1 %c4, %c5
  %v2 = xor i1 %e, %c6
  %v3 = xor i1 %d, %c7
  %v4 = select i1 %c, i1 true, i1 %v1
  %v5 = select i1 %v4, i1 true, i1 %v2
  %v6 = select i1 false, i1 true, i1 %v5
  %v7 = select i1 %v3, i1 true, i1 %v6
  ret i1 %v7
}
