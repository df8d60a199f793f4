; expect: correct
; A masked load touches no more than a whole one.
define <4 x i32> @src(ptr %p, <4 x i1> noundef %m, <4 x i32> %v) {
  %l = load <4 x i32>, ptr %p, align 4
  %r = select <4 x i1> %m, <4 x i32> %l, <4 x i32> %v
  ret <4 x i32> %r
}

define <4 x i32> @tgt(ptr %p, <4 x i1> noundef %m, <4 x i32> %v) {
  %r = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %m, <4 x i32> %v)
  ret <4 x i32> %r
}

declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
