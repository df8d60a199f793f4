; expect: correct
; xor-or-draft and xor-or-merged: 4 is a subset of 68 and the extra bit 64 is known zero in the operand.

define ptr @src(ptr %p, i64 %x) {
  %a = and i64 %x, 12
  %y = xor i64 %a, 4
  %i = xor i64 %a, 68
  %q = getelementptr i8, ptr %p, i64 %y
  %g = getelementptr i8, ptr %q, i64 %i
  ret ptr %g
}

define ptr @tgt(ptr %p, i64 %x) {
  %a = and i64 %x, 12
  %y = xor i64 %a, 4
  %i = or disjoint i64 %y, 64
  %q = getelementptr i8, ptr %p, i64 %y
  %g = getelementptr i8, ptr %q, i64 %i
  ret ptr %g
}
