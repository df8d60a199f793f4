; expect: correct
define <2 x i32> @src(ptr %p) {
  %r = load atomic elementwise <2 x i32>, ptr %p acquire, align 8
  ret <2 x i32> %r
}

define <2 x i32> @tgt(ptr %p) {
  %r = load atomic <2 x i32>, ptr %p acquire, align 8
  ret <2 x i32> %r
}
