; expect: incorrect
define <2 x i4> @src(<2 x i4> %x, <2 x i4> %y, <2 x i1> noundef %m) {
  %r = call <2 x i4> @llvm.masked.udiv.v2i4(<2 x i4> %x, <2 x i4> %y, <2 x i1> %m)
  ret <2 x i4> %r
}

define <2 x i4> @tgt(<2 x i4> %x, <2 x i4> %y, <2 x i1> noundef %m) {
  %r = udiv <2 x i4> %x, %y
  ret <2 x i4> %r
}
