; expect: incorrect
; The last word of a buffer is in range.
target triple = "amdgcn-amd-amdhsa"

define i32 @src(ptr addrspace(1) %p) {
  %b = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 64, i32 159744)
  %r = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %b, i32 60, i32 0, i32 0)
  ret i32 %r
}

define i32 @tgt(ptr addrspace(1) %p) {
  ret i32 0
}

declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1), i16, i64, i32)
declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)
