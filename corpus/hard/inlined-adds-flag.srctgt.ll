; expect: incorrect
; x = 0x40000000 is poison only after.
define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @src(i32 %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = shl nsw i32 %x, 1
  ret i32 %r
}
