; expect: correct
; An object in LDS stays inside its aperture, so an index into it fits 32 bits.
target datalayout = "e-p3:32:32"
target triple = "amdgcn-amd-amdhsa"

define i8 @src(ptr addrspace(3) noundef %p, i64 noundef %i) {
  %flat = addrspacecast ptr addrspace(3) %p to ptr
  %q = getelementptr inbounds i8, ptr %flat, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}

define i8 @tgt(ptr addrspace(3) noundef %p, i64 noundef %i) {
  %narrow = trunc i64 %i to i32
  %q = getelementptr inbounds i8, ptr addrspace(3) %p, i32 %narrow
  %r = load i8, ptr addrspace(3) %q
  ret i8 %r
}
