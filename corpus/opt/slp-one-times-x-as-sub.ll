; expect: incorrect
; `1 * x` joins a bundle of `sub` as `0 - x`.
; RUN: opt -passes=slp-vectorizer -slp-threshold=-100 -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x, i8 %y) {
entry:
  %v1 = mul i8 1, %x
  %v2 = sub i8 %y, %x
  %v3 = and i8 %v1, %v2
  ret i8 %v3
}
