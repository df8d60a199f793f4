; expect: correct
; Only the first byte may be read.
; promise: marker inrange
define i8 @src(i64 %i) {
  %p = getelementptr i8, ptr getelementptr inrange(0, 1) (i8, ptr @table, i64 1), i64 %i
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(i64 %i) {
  ret i8 2
}

@table = constant [3 x i8] [i8 1, i8 2, i8 3]
