; expect: incorrect
; xor-bits-draft: the added 4 is pulled out through the xor; x = 0 gives offset 0 before and 8 after.
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"

define ptr addrspace(3) @src(ptr addrspace(3) %p, i32 %x) {
  %s = add i32 %x, 4
  %i = xor i32 %s, 4
  %g = getelementptr i8, ptr addrspace(3) %p, i32 %i
  ret ptr addrspace(3) %g
}

define ptr addrspace(3) @tgt(ptr addrspace(3) %p, i32 %x) {
  %i = xor i32 %x, 4
  %b = getelementptr i8, ptr addrspace(3) %p, i32 %i
  %g = getelementptr i8, ptr addrspace(3) %b, i32 4
  ret ptr addrspace(3) %g
}
