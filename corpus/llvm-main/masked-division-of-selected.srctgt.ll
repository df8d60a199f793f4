; expect: correct
define <2 x i4> @src(<2 x i4> %x, <2 x i4> %y, <2 x i1> noundef %m) {
  %r = call <2 x i4> @llvm.masked.sdiv.v2i4(<2 x i4> %x, <2 x i4> %y, <2 x i1> %m)
  ret <2 x i4> %r
}

define <2 x i4> @tgt(<2 x i4> %x, <2 x i4> %y, <2 x i1> noundef %m) {
  %d = select <2 x i1> %m, <2 x i4> %y, <2 x i4> splat (i4 1)
  %r = sdiv <2 x i4> %x, %d
  ret <2 x i4> %r
}
