; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value nofpclass
define i1 @src(half %x) {
  %c = fcmp uno half %x, %x
  ret i1 %c
}

define i1 @tgt(half nofpclass(nan) %x) {
  %c = fcmp uno half %x, %x
  ret i1 %c
}
