; expect: incorrect
; Its callers use the old convention.
; reason: calling convention
; promise: convention *
define i8 @src(i8 %x) {
  ret i8 %x
}

define fastcc i8 @tgt(i8 %x) {
  ret i8 %x
}
