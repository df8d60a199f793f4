; expect: incorrect
; `ninf` moves past an `fptrunc` that can overflow.
; @tgt is the output of opt -passes=instcombine in LLVM 19.

target triple = "x86_64-unknown-linux-gnu"

define half @src(float %x) {
entry:
  %v1 = fneg ninf float %x
  %v2 = fptrunc float %v1 to half
  ret half %v2
}

define half @tgt(float %x) {
entry:
  %0 = fptrunc float %x to half
  %v2 = fneg ninf half %0
  ret half %v2
}
