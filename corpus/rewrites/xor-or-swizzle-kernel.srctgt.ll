; expect: correct
; xor-or-merged on a shared-memory swizzle: the row index stays below 512, so bit 1024 can be ored in.
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

@global_smem = external addrspace(3) global [4096 x i8], align 16

declare i32 @llvm.amdgcn.workitem.id.x()

define amdgpu_kernel void @src(i16 %u, i16 %v) {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %tid, 63
  %row = shl nuw nsw i32 %lane, 3
  %i0 = xor i32 %row, 16
  %p0 = getelementptr inbounds i16, ptr addrspace(3) @global_smem, i32 %i0
  store i16 %u, ptr addrspace(3) %p0, align 2
  %i1 = xor i32 %row, 1040
  %p1 = getelementptr inbounds i16, ptr addrspace(3) @global_smem, i32 %i1
  store i16 %v, ptr addrspace(3) %p1, align 2
  ret void
}

define amdgpu_kernel void @tgt(i16 %u, i16 %v) {
  %tid = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = and i32 %tid, 63
  %row = shl nuw nsw i32 %lane, 3
  %i0 = xor i32 %row, 16
  %p0 = getelementptr inbounds i16, ptr addrspace(3) @global_smem, i32 %i0
  store i16 %u, ptr addrspace(3) %p0, align 2
  %i1 = or disjoint i32 %i0, 1024
  %p1 = getelementptr inbounds i16, ptr addrspace(3) @global_smem, i32 %i1
  store i16 %v, ptr addrspace(3) %p1, align 2
  ret void
}
