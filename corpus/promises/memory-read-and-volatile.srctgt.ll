; expect: correct
; A call that only reads may be dropped, so it may make no volatile access.
define void @src(ptr %p, i1 %c) {
  call void @maybe(ptr %p, i1 %c) memory(read)
  ret void
}

define void @tgt(ptr %p, i1 %c) {
  call void @maybe(ptr %p, i1 false)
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
