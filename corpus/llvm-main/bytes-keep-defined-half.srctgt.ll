; expect: incorrect
; Poison stays in its own byte.
define i8 @src(i8 %x) {
  %v = insertelement <2 x i8> poison, i8 %x, i32 0
  %b = bitcast <2 x i8> %v to b16
  %w = bitcast b16 %b to <2 x i8>
  %r = extractelement <2 x i8> %w, i32 0
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  ret i8 poison
}
