; expect: correct
; LLVM speculates this load, since it takes the pointer to stay dereferenceable.
declare ptr @get()
declare void @other()

define i8 @src(i1 %c) {
  %p = call dereferenceable(1) ptr @get()
  call void @other()
  br i1 %c, label %read, label %skip
read:
  %v = load i8, ptr %p
  ret i8 %v
skip:
  ret i8 0
}

define i8 @tgt(i1 %c) {
  %p = call dereferenceable(1) ptr @get()
  call void @other()
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
