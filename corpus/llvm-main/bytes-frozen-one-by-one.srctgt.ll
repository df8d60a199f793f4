; expect: correct
define i8 @src(i8 noundef %x) {
  ret i8 %x
}

define i8 @tgt(i8 noundef %x) {
  %v = insertelement <2 x i8> poison, i8 %x, i32 1
  %b = bitcast <2 x i8> %v to b16
  %f = freeze b16 %b
  %i = bitcast b16 %f to i16
  %h = lshr i16 %i, 8
  %r = trunc i16 %h to i8
  ret i8 %r
}
