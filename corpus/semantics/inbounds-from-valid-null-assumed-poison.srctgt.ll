; expect: correct
; LangRef has only null itself in bounds of null.
define ptr @src(ptr %p, i1 %c) null_pointer_is_valid {
  %base = select i1 %c, ptr %p, ptr null
  %r = getelementptr inbounds i8, ptr %base, i64 1
  ret ptr %r
}

define ptr @tgt(ptr %p, i1 %c) null_pointer_is_valid {
  %r = getelementptr inbounds i8, ptr %p, i64 1
  ret ptr %r
}
