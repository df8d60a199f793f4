; expect: correct
; A call and its callee must agree on `byval`, so the source never reads.
define void @src(ptr %p, i1 %c) {
  call void @maybe(ptr %p, i1 %c)
  ret void
}

define void @tgt(ptr readnone %p, i1 %c) {
  call void @maybe(ptr %p, i1 %c)
  ret void
}

define void @maybe(ptr %p, i1 %c) {
  br i1 %c, label %then, label %done
then:
  call void @take(ptr %p)
  br label %done
done:
  ret void
}

define void @take(ptr byval(i32) %p) {
  %v = load i32, ptr %p
  ret void
}
