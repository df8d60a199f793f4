; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: marker tail
define i8 @src(i64 %n) {
  %a = alloca i8
  store i8 1, ptr %a
  call void @llvm.memset.p0.i64(ptr %a, i8 2, i64 %n, i1 false)
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt(i64 %n) {
  %a = alloca i8
  store i8 1, ptr %a
  tail call void @llvm.memset.p0.i64(ptr %a, i8 2, i64 %n, i1 false)
  %v = load i8, ptr %a
  ret i8 %v
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
