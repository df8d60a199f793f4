; expect: unproved
; Nobody knows what it promises.
; reason: !homemade is not known
define i8 @src(i8 %x) {
  %y = add i8 %x, %x
  ret i8 %y
}

define i8 @tgt(i8 %x) {
  %y = shl i8 %x, 1, !homemade !0
  ret i8 %y
}

!0 = !{}
