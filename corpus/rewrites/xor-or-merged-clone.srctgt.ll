; expect: correct
; xor-or-merged: the smallest xor does not dominate the other, so a copy placed after the operand serves both.

define ptr @src(ptr %p, i64 %x, i1 %c) {
entry:
  %a = and i64 %x, 12
  br i1 %c, label %left, label %right
left:
  %i = xor i64 %a, 4
  %g = getelementptr i8, ptr %p, i64 %i
  ret ptr %g
right:
  %j = xor i64 %a, 36
  %h = getelementptr i8, ptr %p, i64 %j
  ret ptr %h
}

define ptr @tgt(ptr %p, i64 %x, i1 %c) {
entry:
  %a = and i64 %x, 12
  %base = xor i64 %a, 4
  br i1 %c, label %left, label %right
left:
  %i = or disjoint i64 %base, 0
  %g = getelementptr i8, ptr %p, i64 %i
  ret ptr %g
right:
  %j = or disjoint i64 %base, 32
  %h = getelementptr i8, ptr %p, i64 %j
  ret ptr %h
}
