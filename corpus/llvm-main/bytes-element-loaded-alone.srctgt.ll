; expect: correct
define b16 @src(ptr %p) {
  %v = load <2 x b16>, ptr %p, align 2
  %r = extractelement <2 x b16> %v, i32 1
  ret b16 %r
}

define b16 @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  %r = load b16, ptr %q, align 1
  ret b16 %r
}
