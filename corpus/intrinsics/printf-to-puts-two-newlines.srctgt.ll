; expect: incorrect
; puts adds a newline of its own.
@hi = private constant [4 x i8] c"hi\0A\00"

define void @src() {
  call i32 (ptr, ...) @printf(ptr @hi)
  ret void
}

define void @tgt() {
  call i32 @puts(ptr @hi)
  ret void
}

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
