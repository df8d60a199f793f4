; expect: correct
; The `readnone` of the call may speak of the original.
define void @take(ptr byval(i32) %p) {
  ret void
}

define void @src(ptr %p, i1 %c) {
  br i1 %c, label %calls, label %done
calls:
  call void @take(ptr byval(i32) readnone %p)
  br label %done
done:
  ret void
}

define void @tgt(ptr readnone %p, i1 %c) {
  br i1 %c, label %calls, label %done
calls:
  call void @take(ptr byval(i32) readnone %p)
  br label %done
done:
  ret void
}
