; expect: correct
; x86_fp80 keeps its leading bit through arithmetic.
define x86_fp80 @src(x86_fp80 %x) {
  %r = fadd x86_fp80 %x, %x
  ret x86_fp80 %r
}

define x86_fp80 @tgt(x86_fp80 %x) {
  %r = fmul x86_fp80 %x, 0xK40008000000000000000
  ret x86_fp80 %r
}
