; expect: incorrect
; A function sends MSG_DEALLOC_VGPRS and then returns a result in a VGPR.
; reason: releases the vector registers
define i32 @vgprs_freed_before_return(i32 %x) {
  %r = mul i32 %x, 3
  ret i32 %r
}
