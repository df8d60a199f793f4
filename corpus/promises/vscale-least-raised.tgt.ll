define i32 @f() vscale_range(2, 16) {
  %v = call i32 @llvm.vscale.i32()
  ret i32 %v
}
