; expect: correct
; A NaN would be poison.
; promise: value nofpclass
define i1 @src(half nofpclass(nan) %x) {
  %c = fcmp uno half %x, %x
  ret i1 %c
}

define i1 @tgt(half %x) {
  ret i1 false
}
