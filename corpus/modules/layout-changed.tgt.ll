target datalayout = "e-i64:32"
define ptr @f(ptr %p) {
  %q = getelementptr {i32, i64}, ptr %p, i64 0, i32 1
  ret ptr %q
}
