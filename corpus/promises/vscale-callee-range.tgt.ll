define i32 @h() #0 {
  ret i32 2
}

define i32 @f() {
  %v = call i32 @h()
  ret i32 %v
}

declare i32 @llvm.vscale.i32() #1

attributes #0 = { vscale_range(2,2) }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
