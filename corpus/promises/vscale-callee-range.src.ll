; expect: correct
; vscale_range: the callee runs only where vscale is 2 (opt 22, instcombine).
; promise: function vscale_range
define i32 @h() vscale_range(2, 2) {
  %v = call i32 @llvm.vscale.i32()
  ret i32 %v
}
define i32 @f() {
  %v = call i32 @h()
  ret i32 %v
}
