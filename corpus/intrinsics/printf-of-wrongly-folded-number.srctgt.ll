; expect: incorrect
; An argument that becomes a constant does not make the call another one.
@format = private constant [4 x i8] c"%d\0A\00"

define void @src() {
  %sum = add i32 2, 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum)
  ret void
}

define void @tgt() {
  call i32 (ptr, ...) @printf(ptr @format, i32 6)
  ret void
}

declare i32 @printf(ptr, ...)
