; expect: correct
; gep-merge: the two indices sum to y, and both steps were inbounds.

define ptr @src(ptr %p, i64 %x, i64 %y) {
  %d = sub i64 %y, %x
  %b = getelementptr inbounds i8, ptr %p, i64 %x
  %g = getelementptr inbounds i8, ptr %b, i64 %d
  ret ptr %g
}

define ptr @tgt(ptr %p, i64 %x, i64 %y) {
  %g = getelementptr inbounds i8, ptr %p, i64 %y
  ret ptr %g
}
