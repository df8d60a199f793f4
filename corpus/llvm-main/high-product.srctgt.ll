; expect: correct
define i8 @src(i8 %x, i8 %y) {
  %a = sext i8 %x to i16
  %b = sext i8 %y to i16
  %p = mul i16 %a, %b
  %h = lshr i16 %p, 8
  %r = trunc i16 %h to i8
  ret i8 %r
}

define i8 @tgt(i8 %x, i8 %y) {
  %r = call i8 @llvm.smulh.i8(i8 %x, i8 %y)
  ret i8 %r
}
