; expect: incorrect
; xor-bits-merged and xor-bits-reland: nneg moves onto the xor operand, which is negative for x = 64.

define ptr @src(ptr %p, i8 %x) {
  %a = shl i8 %x, 1
  %i = xor i8 %a, -127
  %w = zext nneg i8 %i to i64
  %g = getelementptr i8, ptr %p, i64 %w
  ret ptr %g
}

define ptr @tgt(ptr %p, i8 %x) {
  %a = shl i8 %x, 1
  %w = zext nneg i8 %a to i64
  %i = xor i64 %w, 128
  %b = getelementptr i8, ptr %p, i64 %i
  %g = getelementptr i8, ptr %b, i64 1
  ret ptr %g
}
