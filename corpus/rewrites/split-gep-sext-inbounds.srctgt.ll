; expect: incorrect
; split-gep in LLVM 21 and 22: inbounds is taken to rule out wrapping; x = 127 gives offset -128 before and 128 after.

define ptr @src(ptr %p, i8 %x) {
  %s = add i8 %x, 1
  %g = getelementptr inbounds i8, ptr %p, i8 %s
  ret ptr %g
}

define ptr @tgt(ptr %p, i8 %x) {
  %w = sext i8 %x to i64
  %b = getelementptr i8, ptr %p, i64 %w
  %g = getelementptr i8, ptr %b, i64 1
  ret ptr %g
}
