; expect: incorrect
; An integer never converts to a fraction.
define double @src() {
  %r = uitofp i8 undef to double
  ret double %r
}

define double @tgt() {
  ret double undef
}
