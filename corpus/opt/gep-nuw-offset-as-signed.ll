; expect: incorrect
; The offset of a `getelementptr nuw` is read as signed.
; RUN: opt -passes=constraint-elimination -S %s

target triple = "x86_64-unknown-linux-gnu"

define i1 @f(ptr %p) {
entry:
  %v1 = getelementptr nuw i8, ptr %p, i64 -1
  %v2 = icmp ugt ptr %v1, %p
  ret i1 %v2
}
