@p = internal global ptr @a

define internal i32 @a() {
  ret i32 1
}

define internal i32 @b() {
  ret i32 2
}

define void @set() {
  store ptr @b, ptr @p, align 8
  ret void
}

define i32 @f() {
  %p = load ptr, ptr @p, align 8
  %v = call i32 %p(), !callees !0
  ret i32 %v
}

!0 = !{ptr @a, ptr @b}
