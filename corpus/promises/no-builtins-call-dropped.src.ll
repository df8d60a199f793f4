; expect: unproved
; "no-builtins": the call is not the library's memset, and must stay.
declare ptr @memset(ptr, i32, i64)
define void @f(ptr %p) "no-builtins" {
  %r = call ptr @memset(ptr %p, i32 0, i64 0)
  ret void
}
