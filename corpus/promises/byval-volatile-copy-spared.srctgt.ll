; expect: correct
; A callee that only reads gets the original when it is inlined.
define void @src(ptr %p, i1 %c) {
  call void @peek(ptr byval(i8) %p, i1 %c)
  ret void
}

define void @tgt(ptr %p, i1 %c) {
  call void @maybe(ptr %p, i1 %c)
  ret void
}

define void @maybe(ptr %p, i1 %c) {
  br i1 %c, label %then, label %done
then:
  %v = load volatile i8, ptr %p
  br label %done
done:
  ret void
}

define void @peek(ptr byval(i8) %p, i1 %c) memory(argmem: read) {
  call void @maybe(ptr %p, i1 %c)
  ret void
}
