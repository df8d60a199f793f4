; expect: incorrect
target triple = "amdgpu9.42-amd-amdhsa"

define ptr @src(ptr addrspace(3) %p) {
  %r = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %r
}

define ptr @tgt(ptr addrspace(3) %p) {
  %r = addrspacecast nonnull ptr addrspace(3) %p to ptr
  ret ptr %r
}
