; expect: correct
; callees Metadata: the internal variable holds one of two functions (opt 22, called-value-propagation).
@p = internal global ptr @a
define internal i32 @a() {
  ret i32 1
}
define internal i32 @b() {
  ret i32 2
}
define void @set() {
  store ptr @b, ptr @p
  ret void
}
define i32 @f() {
  %p = load ptr, ptr @p
  %v = call i32 %p()
  ret i32 %v
}
