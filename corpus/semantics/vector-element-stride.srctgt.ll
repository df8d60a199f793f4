; expect: correct
; Lanes are packed, whatever the alignment of their type.
target datalayout = "e-f16:32"

define ptr @src(ptr %p) {
  %q = getelementptr <2 x half>, ptr %p, i64 0, i64 1
  ret ptr %q
}

define ptr @tgt(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 2
  ret ptr %q
}
