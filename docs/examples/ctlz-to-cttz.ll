define i32 @src(i32 %x) {
  %zero = icmp eq i32 %x, 0
  %negated = sub i32 0, %x
  %lowest = and i32 %negated, %x
  %leading = call i32 @llvm.ctlz.i32(i32 %lowest, i1 false)
  %position = xor i32 %leading, 31
  %r = select i1 %zero, i32 32, i32 %position
  ret i32 %r
}

define i32 @tgt(i32 %x) {
  %r = call range(i32 0, 33) i32 @llvm.cttz.i32(i32 %x, i1 false)
  ret i32 %r
}

declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.cttz.i32(i32, i1)
