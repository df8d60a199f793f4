; expect: incorrect with LLVM 16
; RUN: llc -mtriple=x86_64-linux-gnu -mattr=+avx2 < %s
; LLVM 16, run natively. With %h all zero and %w = <0, 1, 0, 0>, word 1 of %out must be 0 and is 0xffff0000. 17 is right.
define void @f(ptr %out, ptr %h, ptr %w) {
  %halves = load <8 x i16>, ptr %h, align 2
  %words = load <4 x i32>, ptr %w, align 4
  %hz = icmp eq <8 x i16> %halves, zeroinitializer
  %wz = icmp eq <4 x i32> %words, zeroinitializer
  %hm = sext <8 x i1> %hz to <8 x i16>
  %wm = sext <4 x i1> %wz to <4 x i32>
  %hw = bitcast <8 x i16> %hm to <4 x i32>
  %mix = shufflevector <4 x i32> %hw, <4 x i32> %wm, <4 x i32> <i32 0, i32 5, i32 2, i32 3>
  store <4 x i32> %mix, ptr %out, align 4
  ret void
}
