; expect: correct
; promise: linkage internal
; Local names mean nothing.
; RUN: opt -passes='strip' -S %s
@n = internal global i32 0
declare void @use(ptr)
define internal i32 @cb() {
  %v = load i32, ptr @n
  ret i32 %v
}
define void @f(i32 %x) {
  store i32 %x, ptr @n
  call void @use(ptr @cb)
  ret void
}
