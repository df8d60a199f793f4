; expect: correct
; The source may pick all ones.
define i64 @src(i64 %x) {
  %f = freeze i64 poison
  %r = or i64 %f, %x
  ret i64 %r
}

define i64 @tgt(i64 %x) {
  %r = or i64 %x, -1
  ret i64 %r
}
