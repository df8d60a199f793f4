; expect: incorrect
; vscale_range: vscale may be 1 in the source.
; promise: function vscale_range
define i32 @f() vscale_range(1, 16) {
  %v = call i32 @llvm.vscale.i32()
  ret i32 %v
}
