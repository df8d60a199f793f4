; expect: incorrect
; Either element holds the same, but the pointer of a load must be well defined.
define i32 @src() {
  ret i32 9
}

define i32 @tgt() {
  %i = and i64 undef, 1
  %q = getelementptr i32, ptr @pair, i64 %i
  %v = load i32, ptr %q
  ret i32 %v
}

@pair = constant [2 x i32] [i32 9, i32 9], align 8
