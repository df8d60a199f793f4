; expect: correct
; No callee can return a pointer that it does not capture, so the source is undefined where it calls this one.
declare ptr @same(ptr returned captures(none))

define ptr @src(ptr %p, i1 %c) {
  br i1 %c, label %calls, label %done
calls:
  %r = call ptr @same(ptr %p)
  ret ptr %r
done:
  ret ptr null
}

define ptr @tgt(ptr captures(none) %p, i1 %c) {
  br i1 %c, label %calls, label %done
calls:
  %r = call ptr @same(ptr %p)
  ret ptr %r
done:
  ret ptr null
}
