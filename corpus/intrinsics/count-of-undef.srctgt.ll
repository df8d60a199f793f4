; expect: incorrect
; A count has no high bits.
define i32 @src() {
  %r = call i32 @llvm.ctpop.i32(i32 undef)
  ret i32 %r
}

define i32 @tgt() {
  ret i32 undef
}

declare i32 @llvm.ctpop.i32(i32)
