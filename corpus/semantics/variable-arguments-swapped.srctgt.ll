; expect: incorrect
; The second argument is not the first.
define i32 @src(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  %second = va_arg ptr %list, i32
  ret i32 %second
}

define i32 @tgt(...) {
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  ret i32 %first
}
