; expect: incorrect
; With all lanes on, the address of a far spill slot is computed into v1, whose inactive lanes the prologue has not saved.
; RUN: llc -mtriple=amdgcn -mcpu=gfx1100 -O0 %s -o -

define void @spill_address_in_inactive_lanes() {
entry:
  %large = alloca [2048 x i32], addrspace(5)
  br label %loop
loop:
  %count = phi i8 [ 0, %entry ], [ 1, %loop ]
  %again = icmp ult i8 %count, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
