; expect: incorrect
; split-gep in LLVM 13 to 22: -128 is negated before it is widened; x = -1 gives offset 127 before and -129 after.

define ptr @src(ptr %p, i8 %x) {
  %s = sub nsw i8 %x, -128
  %g = getelementptr i8, ptr %p, i8 %s
  ret ptr %g
}

define ptr @tgt(ptr %p, i8 %x) {
  %w = sext i8 %x to i64
  %b = getelementptr i8, ptr %p, i64 %w
  %g = getelementptr i8, ptr %b, i64 -128
  ret ptr %g
}
