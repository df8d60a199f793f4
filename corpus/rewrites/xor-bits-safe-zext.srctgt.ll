; expect: correct
; xor-bits-safe: the same split is right once the copied zext loses nneg.

define ptr @src(ptr %p, i8 %x) {
  %a = shl i8 %x, 1
  %i = xor i8 %a, -127
  %w = zext nneg i8 %i to i64
  %g = getelementptr i8, ptr %p, i64 %w
  ret ptr %g
}

define ptr @tgt(ptr %p, i8 %x) {
  %a = shl i8 %x, 1
  %w = zext i8 %a to i64
  %i = xor i64 %w, 128
  %b = getelementptr i8, ptr %p, i64 %i
  %g = getelementptr i8, ptr %b, i64 1
  ret ptr %g
}
