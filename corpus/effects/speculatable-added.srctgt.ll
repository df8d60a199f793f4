; expect: incorrect
; It divides by zero if %x is.
; promise: function speculatable
define i8 @src(i8 %x) {
  %r = udiv i8 1, %x
  ret i8 %r
}

define i8 @tgt(i8 %x) speculatable {
  %r = udiv i8 1, %x
  ret i8 %r
}
