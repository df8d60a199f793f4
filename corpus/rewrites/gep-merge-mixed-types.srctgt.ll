; expect: incorrect
; gep-merge with opaque pointers and no element-type test: 1 byte plus 4 bytes becomes 8 bytes.

define ptr @src(ptr %p) {
  %b = getelementptr i8, ptr %p, i64 1
  %g = getelementptr i32, ptr %b, i64 1
  ret ptr %g
}

define ptr @tgt(ptr %p) {
  %g = getelementptr i32, ptr %p, i64 2
  ret ptr %g
}
