; expect: incorrect
; @ext may call @f.
@g = internal global i32 0
declare void @ext()
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 %v
}
define void @h() {
  store i32 1, ptr @g
  call void @ext()
  store i32 2, ptr @g
  ret void
}
