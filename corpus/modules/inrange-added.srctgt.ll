; expect: incorrect
; reason: inrange
; promise: marker inrange
; The other elements may be read too.
@g = global [4 x i32] zeroinitializer
define i32 @src(i64 %i) {
  %p = getelementptr i32, ptr getelementptr (i8, ptr @g, i64 4), i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(i64 %i) {
  %p = getelementptr i32, ptr getelementptr inrange(0, 4) (i8, ptr @g, i64 4), i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}
