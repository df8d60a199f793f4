; expect: correct
; Each step of the source is short when x is zero, but the regrouped factors overflow.
define half @src(half %x, half %y) {
  %p1 = fmul reassoc half %x, %y
  %p2 = fmul reassoc half %p1, %y
  %p3 = fmul reassoc half %p2, %y
  %p4 = fmul reassoc half %p3, %y
  %p5 = fmul reassoc half %p4, %y
  %p6 = fmul reassoc half %p5, %y
  %p7 = fmul reassoc half %p6, %y
  %p8 = fmul reassoc half %p7, %y
  ret half %p8
}

define half @tgt(half %x, half %y) {
  %a = fmul reassoc half %y, %y
  %b = fmul reassoc half %a, %a
  %c = fmul reassoc half %b, %b
  %r = fmul reassoc half %x, %c
  ret half %r
}
