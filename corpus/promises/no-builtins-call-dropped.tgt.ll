declare ptr @memset(ptr, i32, i64)
define void @f(ptr %p) "no-builtins" {
  ret void
}
