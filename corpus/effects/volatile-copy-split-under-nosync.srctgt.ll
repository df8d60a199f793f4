; expect: correct
; A volatile copy breaks nosync as much as the load and the store that take its place.
declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)

define void @src(ptr %p, ptr %q, i1 noundef %copies) nosync {
entry:
  br i1 %copies, label %copy, label %out

copy:
  call void @llvm.memmove.p0.p0.i64(ptr %q, ptr %p, i64 1, i1 true)
  br label %out

out:
  ret void
}

define void @tgt(ptr %p, ptr %q, i1 noundef %copies) nosync {
entry:
  br i1 %copies, label %copy, label %out

copy:
  %byte = load volatile i8, ptr %p
  store volatile i8 %byte, ptr %q
  br label %out

out:
  ret void
}
