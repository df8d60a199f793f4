declare void @use(ptr)

define void @f(ptr %p, ptr %q) {
  %p1 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %p1)
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p1, ptr align 8 %p, i64 8, i1 false)
  store i8 1, ptr %p1, align 1
  call void @use(ptr align 8 %p1)
  call void @use(ptr nonnull readonly %q)
  call void @llvm.lifetime.end.p0(ptr %p1)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #0

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
