; expect: correct
; A call that only reads may be dropped, so it may make no volatile access.
define void @src(ptr %p, i1 %c) {
  br i1 %c, label %then, label %done
then:
  call void @poll(ptr %p) memory(read)
  br label %done
done:
  ret void
}

define void @tgt(ptr %p, i1 %c) {
  ret void
}

define void @poll(ptr %p) {
  %v = load volatile i8, ptr %p
  ret void
}
