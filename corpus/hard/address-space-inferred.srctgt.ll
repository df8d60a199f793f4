; expect: correct
; A store through a flat cast of an LDS pointer is a store to LDS.
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-n32:64-S32-A5-G1"
target triple = "amdgcn-amd-amdhsa"
define void @src(ptr addrspace(3) %p, i32 %v) {
  %f = addrspacecast ptr addrspace(3) %p to ptr
  %g = getelementptr inbounds i32, ptr %f, i64 2
  store i32 %v, ptr %g
  ret void
}

define void @tgt(ptr addrspace(3) %p, i32 %v) {
  %g = getelementptr inbounds i32, ptr addrspace(3) %p, i32 2
  store i32 %v, ptr addrspace(3) %g
  ret void
}
