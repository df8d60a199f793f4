; expect: incorrect
; `sub nuw x, 1` joins a bundle of `add nuw` as an addition of -1.
; RUN: opt -passes=slp-vectorizer -slp-threshold=-100 -S %s

target triple = "x86_64-unknown-linux-gnu"

define i8 @f(i8 %x) {
entry:
  %v1 = add nuw i8 %x, %x
  %v2 = sub nuw i8 %x, 1
  %v3 = and i8 %v1, %v2
  ret i8 %v3
}
