; expect: correct
; fold-imm-refold: the high half of the register pair is 0, so the or is a copy.

define i32 @src(i32 %x, i32 %y) {
  %lo = insertelement <2 x i32> poison, i32 %x, i32 0
  %pair = insertelement <2 x i32> %lo, i32 0, i32 1
  %hi = extractelement <2 x i32> %pair, i32 1
  %r = or i32 %hi, %y
  ret i32 %r
}

define i32 @tgt(i32 %x, i32 %y) {
  ret i32 %y
}
