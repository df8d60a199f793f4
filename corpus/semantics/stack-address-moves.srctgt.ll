; expect: correct
; Where a local lies is the source's choice.
define i64 @src() {
  %a = alloca i64
  %b = alloca i64
  %i = ptrtoint ptr %b to i64
  ret i64 %i
}

define i64 @tgt() {
  %b = alloca i64
  %i = ptrtoint ptr %b to i64
  ret i64 %i
}
