; expect: incorrect
; `(p + x) + (y - x)` becomes `p + y` and keeps `nusw`.
; @tgt is the output of opt -passes=instcombine in LLVM 19.

define ptr @src(i64 %x, i64 %y, ptr %p) {
entry:
  %v1 = getelementptr i8, ptr %p, i64 %x
  %v2 = sub i64 %y, %x
  %v3 = getelementptr inbounds i8, ptr %v1, i64 %v2
  ret ptr %v3
}

define ptr @tgt(i64 %x, i64 %y, ptr %p) {
entry:
  %v3 = getelementptr nusw i8, ptr %p, i64 %y
  ret ptr %v3
}
