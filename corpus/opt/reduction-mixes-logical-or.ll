; expect: incorrect
; Short-circuit `or`s that end in a plain `or` are reduced without a `freeze`.
; @tgt is the output of opt -passes=slp-vectorizer -slp-threshold=-100 in LLVM 19.

target triple = "x86_64-unknown-linux-gnu"

define i1 @src(i8 %x, i8 %y, i8 %z, i8 %w, i8 %x5, i8 %x6, i8 %x7, i8 %x8) {
entry:
  %v1 = icmp eq i8 %w, %x5
  %v2 = icmp eq i8 %x7, %x6
  %v3 = icmp eq i8 %x8, %x
  %v4 = icmp eq i8 %z, %y
  %v5 = select i1 %v1, i1 true, i1 %v2
  %v6 = select i1 %v5, i1 true, i1 %v3
  %v7 = or i1 %v6, %v4
  ret i1 %v7
}

define i1 @tgt(i8 %x, i8 %y, i8 %z, i8 %w, i8 %x5, i8 %x6, i8 %x7, i8 %x8) {
entry:
  %0 = insertelement <4 x i8> poison, i8 %w, i32 0
  %1 = insertelement <4 x i8> %0, i8 %x7, i32 1
  %2 = insertelement <4 x i8> %1, i8 %x8, i32 2
  %3 = insertelement <4 x i8> %2, i8 %z, i32 3
  %4 = insertelement <4 x i8> poison, i8 %x5, i32 0
  %5 = insertelement <4 x i8> %4, i8 %x6, i32 1
  %6 = insertelement <4 x i8> %5, i8 %x, i32 2
  %7 = insertelement <4 x i8> %6, i8 %y, i32 3
  %8 = icmp eq <4 x i8> %3, %7
  %9 = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %8)
  ret i1 %9
}

declare i1 @llvm.vector.reduce.or.v4i1(<4 x i1>) #0

attributes #0 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
