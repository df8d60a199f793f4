; expect: incorrect
; Short-circuit `or`s are reordered without a `freeze`.
; @tgt is the output of opt -passes=slp-vectorizer -slp-threshold=-100 in LLVM 19.

target triple = "x86_64-unknown-linux-gnu"

define i1 @src(i8 %x, i8 %y, i8 %z, i8 %w, i8 %x5, i8 %x6) {
entry:
  %v1 = icmp eq i8 %w, %x6
  %v2 = icmp ugt i8 %z, %x5
  %v3 = icmp eq i8 %y, %x
  %v4 = select i1 %v2, i1 true, i1 %v1
  %v5 = select i1 %v4, i1 true, i1 %v2
  %v6 = select i1 %v5, i1 true, i1 %v3
  ret i1 %v6
}

define i1 @tgt(i8 %x, i8 %y, i8 %z, i8 %w, i8 %x5, i8 %x6) {
entry:
  %0 = insertelement <2 x i8> poison, i8 %y, i32 0
  %1 = insertelement <2 x i8> %0, i8 %w, i32 1
  %2 = insertelement <2 x i8> poison, i8 %x, i32 0
  %3 = insertelement <2 x i8> %2, i8 %x6, i32 1
  %4 = icmp eq <2 x i8> %1, %3
  %v2 = icmp ugt i8 %z, %x5
  %5 = extractelement <2 x i1> %4, i32 0
  %6 = extractelement <2 x i1> %4, i32 1
  %op.rdx = select i1 %6, i1 true, i1 %5
  %op.rdx1 = select i1 %op.rdx, i1 true, i1 %v2
  ret i1 %op.rdx1
}
