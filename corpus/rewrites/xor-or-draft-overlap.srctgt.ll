; expect: incorrect
; xor-or-draft: the base xor sets bit 0, which the or sets again, so the index is poison for every input.

define ptr @src(ptr %p, i64 %x) {
  %a = and i64 %x, 12
  %y = xor i64 %a, 1
  %i = xor i64 %a, 2
  %g = getelementptr i8, ptr %p, i64 %i
  ret ptr %g
}

define ptr @tgt(ptr %p, i64 %x) {
  %a = and i64 %x, 12
  %y = xor i64 %a, 1
  %i = or disjoint i64 %y, 3
  %g = getelementptr i8, ptr %p, i64 %i
  ret ptr %g
}
