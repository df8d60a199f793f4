; expect: proved
; Alive2's `llvm.assert` is an assumption.
declare void @llvm.assert(i1)

define i8 @src(i8 %x) {
  %small = icmp ult i8 %x, 16
  call void @llvm.assert(i1 %small)
  %r = lshr i8 %x, 4
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  ret i8 0
}
