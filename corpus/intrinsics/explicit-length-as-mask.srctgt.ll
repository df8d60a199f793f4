; expect: correct
; An explicit vector length turns off the lanes from there on.
define void @src(ptr %p, <4 x i32> %v, i32 %n) {
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %v, ptr align 4 %p, <4 x i1> splat (i1 true), i32 %n)
  ret void
}

define void @tgt(ptr %p, <4 x i32> %v, i32 %n) {
  %m = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32 0, i32 %n)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr align 4 %p, <4 x i1> %m)
  ret void
}

declare void @llvm.vp.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>, i32)
declare <4 x i1> @llvm.get.active.lane.mask.v4i1.i32(i32, i32)
declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, <4 x i1>)
