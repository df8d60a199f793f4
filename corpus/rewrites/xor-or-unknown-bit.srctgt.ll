; expect: incorrect
; Neighbour of xor-or-merged without its known-zero test: bit 3 of the operand can be set.

define ptr @src(ptr %p, i64 %x) {
  %a = and i64 %x, 12
  %y = xor i64 %a, 4
  %i = xor i64 %a, 12
  %q = getelementptr i8, ptr %p, i64 %y
  %g = getelementptr i8, ptr %q, i64 %i
  ret ptr %g
}

define ptr @tgt(ptr %p, i64 %x) {
  %a = and i64 %x, 12
  %y = xor i64 %a, 4
  %i = or disjoint i64 %y, 8
  %q = getelementptr i8, ptr %p, i64 %y
  %g = getelementptr i8, ptr %q, i64 %i
  ret ptr %g
}
