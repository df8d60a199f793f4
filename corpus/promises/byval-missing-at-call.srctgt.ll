; expect: correct
; A call and its callee must agree on `byval`.
define void @src(ptr %p, i1 %c) {
  br i1 %c, label %then, label %done
then:
  call void @take(ptr %p)
  br label %done
done:
  ret void
}

define void @tgt(ptr %p, i1 %c) {
  br i1 %c, label %then, label %done
then:
  unreachable
never:
  br label %done
done:
  ret void
}

define void @take(ptr byval(i32) %p) {
  ret void
}
