; expect: incorrect
; split-gep in LLVM 13 to 16: the subtracted 1 is negated and then zero-extended, so every address is 256 too high.

define ptr @src(ptr %p, i8 %x) {
  %s = sub nuw i8 %x, 1
  %w = zext i8 %s to i64
  %g = getelementptr i8, ptr %p, i64 %w
  ret ptr %g
}

define ptr @tgt(ptr %p, i8 %x) {
  %w = zext i8 %x to i64
  %b = getelementptr i8, ptr %p, i64 %w
  %g = getelementptr i8, ptr %b, i64 255
  ret ptr %g
}
