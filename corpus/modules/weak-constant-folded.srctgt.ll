; expect: incorrect
; promise: linkage linkonce
; The linker may replace @g.
@g = linkonce constant i32 1
define i32 @src() {
  %v = load i32, ptr @g
  ret i32 %v
}
define i32 @tgt() {
  ret i32 1
}
