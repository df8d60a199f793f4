define i1 @f(ptr %p, i64 %n) {
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 %n)]
  %r = icmp eq ptr %p, null
  ret i1 false
}
