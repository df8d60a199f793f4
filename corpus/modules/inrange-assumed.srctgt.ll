; expect: correct
; promise: marker inrange
; Only one element may be read.
@g = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]
define i32 @src(i64 %i) {
  %p = getelementptr i32, ptr getelementptr inrange(0, 4) (i8, ptr @g, i64 4), i64 %i
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @tgt(i64 %i) {
  ret i32 2
}
