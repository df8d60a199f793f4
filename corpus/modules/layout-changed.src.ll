; expect: incorrect
; The field has moved.
target datalayout = "e-i64:64"
define ptr @f(ptr %p) {
  %q = getelementptr {i32, i64}, ptr %p, i64 0, i32 1
  ret ptr %q
}
