; expect: correct
; LLVM 18 passes an inreg argument in s4.
define i32 @inreg_in_s4(i32 inreg %x) {
  ret i32 %x
}
