; expect: correct
; A length of 2^64 is out of bounds, not zero.
define void @src(ptr %p, i128 %n) {
  call void @llvm.memset.p0.i128(ptr %p, i8 0, i128 %n, i1 false)
  ret void
}

define void @tgt(ptr %p, i128 %n) {
  %fits = icmp ult i128 %n, 18446744073709551616
  call void @llvm.assume(i1 %fits)
  call void @llvm.memset.p0.i128(ptr %p, i8 0, i128 %n, i1 false)
  ret void
}
