; expect: incorrect
; No LDS access is in flight when the loop is first entered, so si-insert-waitcnts drops the fence's wait. The back edge brings a store.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1100 %s -o -

@tile = addrspace(3) global [64 x i32] poison

define amdgpu_kernel void @barrier_in_loop_skips_wait(ptr addrspace(1) %out, i32 %count) "amdgpu-flat-work-group-size"="64,64" {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %other = xor i32 %id, 32
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %first = load i32, ptr addrspace(1) %to
  store i32 %first, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  %trips = and i32 %count, 3
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %seen = load i32, ptr addrspace(3) %theirs
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %sum = add i32 %seen, %id
  store i32 %sum, ptr addrspace(3) %mine
  %next = add i32 %i, 1
  %again = icmp ult i32 %i, %trips
  br i1 %again, label %loop, label %done

done:
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()
