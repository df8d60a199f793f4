; expect: incorrect
; si-insert-waitcnts drops a release's wait for LDS when it first visits the loop, before it has seen the store of the trip before.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1200 %s -o -

define void @release_in_loop_loses_wait(ptr addrspace(1) %flag, ptr addrspace(3) %data, i32 inreg %trips) {
entry:
  br label %loop

loop:
  %trip = phi i32 [ 0, %entry ], [ %next, %loop ]
  store atomic i32 %trip, ptr addrspace(1) %flag syncscope("workgroup") release, align 4
  store i32 %trip, ptr addrspace(3) %data, align 4
  %next = add i32 %trip, 1
  %more = icmp ult i32 %next, %trips
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
