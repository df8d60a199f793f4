; expect: correct
; sprintf writes its text and a terminator.
@hi = private constant [4 x i8] c"hi\0A\00"

define i32 @src(ptr %p) {
  %r = call i32 (ptr, ptr, ...) @sprintf(ptr %p, ptr @hi)
  ret i32 %r
}

define i32 @tgt(ptr %p) {
  store i32 682344, ptr %p, align 1
  ret i32 3
}

declare i32 @sprintf(ptr, ptr, ...)
