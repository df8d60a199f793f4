; expect: correct
; split-gep-safe: nsw lets the extension pass through the add, and both new steps drop inbounds.

define ptr @src(ptr %p, i8 %x) {
  %s = add nsw i8 %x, 3
  %w = sext i8 %s to i64
  %g = getelementptr inbounds i32, ptr %p, i64 %w
  ret ptr %g
}

define ptr @tgt(ptr %p, i8 %x) {
  %w = sext i8 %x to i64
  %b = getelementptr i32, ptr %p, i64 %w
  %g = getelementptr i8, ptr %b, i64 12
  ret ptr %g
}
