; expect: proved
; Two variables do not overlap.
@a = global i32 0
@b = global i32 0
define i1 @src() {
  %p = getelementptr i8, ptr @a, i64 3
  %c = icmp eq ptr %p, @b
  ret i1 %c
}
define i1 @tgt() {
  ret i1 false
}
