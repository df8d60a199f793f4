; expect: incorrect
; split-gep in LLVM 13 to 20: the constant step keeps inbounds although x = -1 puts its base before the object.

define ptr @src(ptr %p, i64 %x) {
  %i = add i64 %x, 1
  %g = getelementptr inbounds i8, ptr %p, i64 %i
  ret ptr %g
}

define ptr @tgt(ptr %p, i64 %x) {
  %b = getelementptr i8, ptr %p, i64 %x
  %g = getelementptr inbounds i8, ptr %b, i64 1
  ret ptr %g
}
