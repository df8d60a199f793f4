; expect: correct
; The copy in memory gives no right to read.
declare void @f(ptr)

define void @src() {
  %a = alloca i32
  %s = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %s, !captures !0
  call void @f(ptr %s)
  ret void
}

define void @tgt() {
  %a = alloca i32
  %s = alloca ptr
  store ptr %a, ptr %s, !captures !0
  call void @f(ptr %s)
  ret void
}

!0 = !{!"address"}
