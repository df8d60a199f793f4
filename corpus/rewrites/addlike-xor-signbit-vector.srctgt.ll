; expect: correct
; addlike-always and addlike-no-carry: flipping the sign bit of each lane equals adding it.

define <4 x i8> @src(<4 x i8> %x, <4 x i8> %y) {
  %o = xor <4 x i8> %x, <i8 -128, i8 -128, i8 -128, i8 -128>
  %r = add nsw <4 x i8> %o, %y
  ret <4 x i8> %r
}

define <4 x i8> @tgt(<4 x i8> %x, <4 x i8> %y) {
  %s = add <4 x i8> %y, %x
  %r = add <4 x i8> %s, <i8 -128, i8 -128, i8 -128, i8 -128>
  ret <4 x i8> %r
}
