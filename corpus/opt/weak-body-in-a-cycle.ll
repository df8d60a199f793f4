; expect: incorrect
; A cycle of calls gets `memory(none)` from the body of a `weak` function, which the linker may replace.
; RUN: opt -passes='require<globals-aa>,cgscc(function-attrs)' -S %s

define internal i8 @inner(i8 %x) {
  %r = call i8 @replaceable(i8 %x)
  ret i8 %r
}

define weak i8 @replaceable(i8 %x) {
  %r = call i8 @inner(i8 %x)
  ret i8 %r
}

define i8 @f(i8 %x) {
  %r = call i8 @inner(i8 %x)
  ret i8 %r
}
