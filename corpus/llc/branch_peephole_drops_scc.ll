; expect: incorrect
; si-pre-emit-peephole deletes the `s_and_b64 vcc, exec, vcc` before a branch, although a select after the branch reads its SCC.
; With %rows = 1 the count of the inner loop starts at 0 and wraps, so the loop loads far outside %cells.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx942 %s -o -

define amdgpu_kernel void @branch_peephole_drops_scc(ptr addrspace(1) %sums, ptr addrspace(1) %cells, i64 %rows, i64 %pitch) {
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %lane = zext i32 %id to i64
  %any = icmp sgt i64 %rows, 0
  br i1 %any, label %row, label %end
row:
  %y = phi i64 [ 1, %entry ], [ %y.next, %store ]
  %empty = icmp sgt i64 %y, %rows
  %before = add i64 %y, -1
  %last = select i1 %empty, i64 %before, i64 %rows
  br i1 %empty, label %store, label %cell
cell:
  %x = phi i64 [ %y, %row ], [ %x.next, %cell ]
  %acc = phi i32 [ 0, %row ], [ %acc.next, %cell ]
  %in = add i64 %lane, %x
  %from = getelementptr i32, ptr addrspace(1) %cells, i64 %in
  %v = load i32, ptr addrspace(1) %from
  %acc.next = xor i32 %acc, %v
  %x.next = add i64 %x, 1
  %stop = icmp eq i64 %x, %last
  br i1 %stop, label %store, label %cell
store:
  %total = phi i32 [ 0, %row ], [ %acc.next, %cell ]
  %skip = mul i64 %before, %pitch
  %out = add i64 %skip, %lane
  %to = getelementptr i32, ptr addrspace(1) %sums, i64 %out
  store i32 %total, ptr addrspace(1) %to
  %y.next = add i64 %y, 1
  %all = icmp eq i64 %y, %rows
  br i1 %all, label %end, label %row
end:
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()
