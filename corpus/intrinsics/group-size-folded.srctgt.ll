; expect: correct
; The implicit arguments hold the size that the kernel requires.
target triple = "amdgcn-amd-amdhsa"

!0 = !{i32 64, i32 1, i32 1}

define i16 @src() memory(none) !reqd_work_group_size !0 {
  %p = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %q = getelementptr i8, ptr addrspace(4) %p, i64 12
  %r = load i16, ptr addrspace(4) %q
  ret i16 %r
}

define i16 @tgt() memory(none) !reqd_work_group_size !0 {
  ret i16 64
}

declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
