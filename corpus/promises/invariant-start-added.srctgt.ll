; expect: incorrect
; The target makes a promise that does not hold on every input.
define i32 @src(ptr %p, ptr %q) {
  %a = load i32, ptr %p
  store i32 2, ptr %q
  %b = load i32, ptr %p
  %d = sub i32 %a, %b
  ret i32 %d
}

define i32 @tgt(ptr %p, ptr %q) {
  %i = call ptr @llvm.invariant.start.p0(i64 4, ptr %p)
  %a = load i32, ptr %p
  store i32 2, ptr %q
  %b = load i32, ptr %p
  %d = sub i32 %a, %b
  ret i32 %d
}

declare ptr @llvm.invariant.start.p0(i64, ptr)
declare void @llvm.invariant.end.p0(ptr, i64, ptr)
