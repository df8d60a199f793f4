; expect: incorrect
; The callee may free what it was given, so the load may not be speculated.
; reason: freed
declare void @use(ptr)

define i8 @src(ptr %p, i1 %c) {
entry:
  call void @use(ptr dereferenceable(1) %p)
  br i1 %c, label %read, label %out
read:
  %v = load i8, ptr %p
  ret i8 %v
out:
  ret i8 0
}

define i8 @tgt(ptr %p, i1 %c) {
  call void @use(ptr dereferenceable(1) %p)
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
