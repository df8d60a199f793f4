; expect: correct
; The callee is inlined.
define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define i32 @src(i32 %x) {
  %r = call i32 @twice(i32 %x)
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = mul i32 %x, 2
  ret i32 %r
}
