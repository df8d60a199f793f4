; expect: incorrect
; Nothing says that the second bit is clear.
declare void @g()
define i64 @src() {
  %i = ptrtoint ptr @g to i64
  %r = and i64 %i, 2
  ret i64 %r
}
define i64 @tgt() {
  ret i64 0
}
