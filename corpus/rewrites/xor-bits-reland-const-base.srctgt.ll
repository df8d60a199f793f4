; expect: correct
; xor-bits-reland: with a literal left operand only the shared bit stays in the xor.

define ptr @src(ptr %p) {
  %i = xor i64 1, 5
  %g = getelementptr i8, ptr %p, i64 %i
  ret ptr %g
}

define ptr @tgt(ptr %p) {
  %i = xor i64 1, 1
  %b = getelementptr i8, ptr %p, i64 %i
  %g = getelementptr i8, ptr %b, i64 4
  ret ptr %g
}
