; expect: incorrect
; Nothing else is in flight, so si-insert-waitcnts drops the wait after BUFFER_WBL2, and the flag may be seen before the data.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o -

define void @release_skips_write_back_wait(ptr addrspace(1) %data, ptr addrspace(1) %from, ptr addrspace(1) %flags) {
  store i32 1, ptr addrspace(1) %data
  %index = load i32, ptr addrspace(1) %from
  %flag = getelementptr i32, ptr addrspace(1) %flags, i32 %index
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") release, align 4
  ret void
}
