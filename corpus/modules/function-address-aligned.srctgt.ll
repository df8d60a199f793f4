; expect: proved
; The layout aligns function pointers.
target datalayout = "Fi64"
declare void @g()
define i64 @src() {
  %i = ptrtoint ptr @g to i64
  %r = and i64 %i, 7
  ret i64 %r
}
define i64 @tgt() {
  ret i64 0
}
