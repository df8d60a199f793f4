; expect: correct
; The broker only hands the argument to a callback that does not use it.
declare !callback !0 void @broker(ptr, ptr)
@g = global i32 0
define internal void @cb(ptr %v) {
  store i32 1, ptr @g
  ret void
}
define void @f(ptr %p) {
  call void @broker(ptr @cb, ptr %p)
  ret void
}
!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
