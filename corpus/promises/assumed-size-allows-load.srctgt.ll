; expect: correct
; The assumed size is at least one byte, so the load may come before the branch.
define i8 @src(ptr %p, i8 %n, i1 %c) {
  %odd = or i8 %n, 1
  %size = zext i8 %odd to i64
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr %p, i64 %size)]
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr %p
  ret i8 %v
skip:
  ret i8 0
}

define i8 @tgt(ptr %p, i8 %n, i1 %c) {
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}

declare void @llvm.assume(i1)
