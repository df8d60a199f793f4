; expect: incorrect
; @b may begin where @a ends.
@a = global i32 0
@b = global i32 0
define i1 @src() {
  %p = getelementptr i8, ptr @a, i64 4
  %c = icmp eq ptr %p, @b
  ret i1 %c
}
define i1 @tgt() {
  ret i1 false
}
