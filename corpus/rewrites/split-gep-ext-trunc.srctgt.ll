; expect: incorrect
; split-gep in LLVM 13 to 22: nsw at 32 bits says nothing about 8 bits; x = 127 gives offset -128 before and 128 after.

define ptr @src(ptr %p, i32 %x) {
  %s = add nsw i32 %x, 1
  %t = trunc i32 %s to i8
  %g = getelementptr i8, ptr %p, i8 %t
  ret ptr %g
}

define ptr @tgt(ptr %p, i32 %x) {
  %t = trunc i32 %x to i8
  %w = sext i8 %t to i64
  %b = getelementptr i8, ptr %p, i64 %w
  %g = getelementptr i8, ptr %b, i64 1
  ret ptr %g
}
