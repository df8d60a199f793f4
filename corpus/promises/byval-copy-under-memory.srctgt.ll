; expect: correct
; The hidden copy breaks the source's promise as the plain one does the target's.
define void @take(ptr byval(i32) %p) {
  ret void
}

define void @src(ptr %p, i1 %c) memory(none) {
  br i1 %c, label %calls, label %done
calls:
  call void @take(ptr byval(i32) %p)
  br label %done
done:
  ret void
}

define void @tgt(ptr %p, i1 %c) memory(none) {
  br i1 %c, label %calls, label %done
calls:
  %copy = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %p, i64 4, i1 false)
  br label %done
done:
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
