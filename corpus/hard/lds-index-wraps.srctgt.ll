; expect: correct
; An LDS index is 32 bits wide, so adding 2^32 changes nothing.
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"
define i32 @src(ptr addrspace(3) %p, i64 %i) {
  %j = add i64 %i, 4294967296
  %g = getelementptr i32, ptr addrspace(3) %p, i64 %j
  %v = load i32, ptr addrspace(3) %g
  ret i32 %v
}

define i32 @tgt(ptr addrspace(3) %p, i64 %i) {
  %j = trunc i64 %i to i32
  %g = getelementptr i32, ptr addrspace(3) %p, i32 %j
  %v = load i32, ptr addrspace(3) %g
  ret i32 %v
}
