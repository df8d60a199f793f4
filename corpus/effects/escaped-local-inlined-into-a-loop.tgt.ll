
declare void @use(ptr)

declare void @other()

define i32 @f(i32 noundef %x) {
entry:
  %a.i = alloca i32, align 4
  br label %loop

loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  call void @llvm.lifetime.start.p0(ptr %a.i)
  store i32 %x, ptr %a.i, align 4
  call void @other()
  %v.i = load i32, ptr %a.i, align 4
  call void @use(ptr %a.i)
  call void @llvm.lifetime.end.p0(ptr %a.i)
  br i1 %first, label %loop, label %out

out:
  ret i32 %v.i
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
