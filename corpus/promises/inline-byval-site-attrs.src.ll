; expect: correct
; byval, readonly: the inliner copies the argument and passes the site's promises on (opt 22, cgscc(inline)).
declare void @use(ptr)
define internal void @h(ptr byval(i64) align 8 %p, ptr %q) {
  store i8 1, ptr %p
  call void @use(ptr %p)
  call void @use(ptr %q)
  ret void
}
define void @f(ptr %p, ptr %q) {
  call void @h(ptr byval(i64) align 8 %p, ptr readonly nonnull %q)
  ret void
}
