; expect: incorrect
; A volatile access may not change between float and integer.
define i32 @src(ptr %p) {
  %f = load volatile float, ptr %p, align 4
  %v = bitcast float %f to i32
  ret i32 %v
}

define i32 @tgt(ptr %p) {
  %v = load volatile i32, ptr %p, align 4
  ret i32 %v
}
