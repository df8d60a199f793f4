; expect: correct
define <2 x b32> @src(<2 x b32> %v) {
  %r = shufflevector <2 x b32> %v, <2 x b32> poison, <2 x i32> <i32 1, i32 poison>
  ret <2 x b32> %r
}

define <2 x b32> @tgt(<2 x b32> %v) {
  %e = extractelement <2 x b32> %v, i32 1
  %r = insertelement <2 x b32> poison, b32 %e, i32 0
  ret <2 x b32> %r
}
