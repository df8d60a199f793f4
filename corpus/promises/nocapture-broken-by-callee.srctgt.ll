; expect: correct
; The source is undefined where its callee leaves a copy behind.
define void @src(ptr %p, ptr %q, i1 %c) {
  br i1 %c, label %then, label %done
then:
  call void @keep(ptr %p, ptr %q)
  br label %done
done:
  ret void
}

define void @tgt(ptr captures(none) %p, ptr %q, i1 %c) {
  br i1 %c, label %then, label %done
then:
  call void @keep(ptr %p, ptr %q)
  br label %done
done:
  ret void
}

define void @keep(ptr captures(none) %p, ptr %q) {
  store ptr %p, ptr %q, align 1
  ret void
}
