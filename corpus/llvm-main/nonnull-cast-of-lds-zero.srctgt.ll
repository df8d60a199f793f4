; expect: correct
; The null of LDS is -1.
target triple = "amdgpu9.42-amd-amdhsa"

define ptr @src() {
  %p = inttoptr i32 0 to ptr addrspace(3)
  %r = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %r
}

define ptr @tgt() {
  %p = inttoptr i32 0 to ptr addrspace(3)
  %r = addrspacecast nonnull ptr addrspace(3) %p to ptr
  ret ptr %r
}
