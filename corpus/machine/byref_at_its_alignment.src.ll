; expect: correct
; A byref argument with align 32 lies at offset 32 of the kernel arguments.
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @byref_at_its_alignment(ptr addrspace(1) %o, ptr addrspace(4) byref(i32) align 32 %p) {
  %v = load i32, ptr addrspace(4) %p
  store i32 %v, ptr addrspace(1) %o
  ret void
}
