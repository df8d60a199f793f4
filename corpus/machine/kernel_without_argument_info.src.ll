; expect: unproved
; The kernel does not say which registers have its special inputs.
; reason: is no known argument
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @kernel_without_argument_info(ptr addrspace(1) %o) {
  store i32 0, ptr addrspace(1) %o
  ret void
}
