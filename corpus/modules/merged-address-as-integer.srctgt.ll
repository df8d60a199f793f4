; expect: correct
; @a may lie where @b does.
@a = unnamed_addr constant i32 0
@b = constant i32 0
define i64 @src() {
  %i = ptrtoint ptr @a to i64
  ret i64 %i
}
define i64 @tgt() {
  %i = ptrtoint ptr @b to i64
  ret i64 %i
}
