; expect: incorrect
; xor-bits-merged: with a literal left operand the whole constant stays in the xor, so offset 4 becomes 8.

define ptr @src(ptr %p) {
  %i = xor i64 1, 5
  %g = getelementptr i8, ptr %p, i64 %i
  ret ptr %g
}

define ptr @tgt(ptr %p) {
  %i = xor i64 1, 5
  %b = getelementptr i8, ptr %p, i64 %i
  %g = getelementptr i8, ptr %b, i64 4
  ret ptr %g
}
