; expect: incorrect
; Three loads are merged as neighbours, although the index wraps between them.
; RUN: llc -mtriple=amdgcn -mcpu=gfx942 %s -o -

define i32 @stencil_index_wraps(ptr addrspace(1) %p, i32 %row, i32 %id) {
  %id1 = add i32 %id, 1
  %id2 = add i32 %id, 2
  %first = add nsw i32 %id2, %row
  %second = add nsw i32 %row, %id
  %third = add nsw i32 %row, %id1
  %i = sext i32 %first to i64
  %j = sext i32 %second to i64
  %k = sext i32 %third to i64
  %a = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %i
  %b = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %j
  %c = getelementptr inbounds i32, ptr addrspace(1) %p, i64 %k
  %x = load i32, ptr addrspace(1) %a, align 4
  %y = load i32, ptr addrspace(1) %b, align 4
  %z = load i32, ptr addrspace(1) %c, align 4
  %r = sub i32 %x, %y
  %s = sub i32 %r, %z
  ret i32 %s
}
