; expect: proved
; promise: linkage external
; It is still there, with a simpler body.
define i32 @f(i32 %x) {
  %r = sub i32 %x, %x
  ret i32 %r
}
