; expect: correct
; Each `va_end` must match a `va_start`.
define i1 @src(i1 %c, ...) {
  %one = alloca [32 x i8]
  %two = alloca [32 x i8]
  call void @llvm.va_start(ptr %one)
  call void @llvm.va_start(ptr %two)
  call void @llvm.va_end(ptr %one)
  %list = select i1 %c, ptr %one, ptr %two
  call void @llvm.va_end(ptr %list)
  ret i1 %c
}

define i1 @tgt(i1 %c, ...) {
  ret i1 false
}
