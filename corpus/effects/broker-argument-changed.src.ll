; expect: incorrect
; The callback gets another number.
declare !callback !0 void @broker(ptr, i32)
@g = global i32 0
define internal void @cb(i32 %v) {
  store i32 %v, ptr @g
  ret void
}
define void @f() {
  call void @broker(ptr @cb, i32 7)
  ret void
}
!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
