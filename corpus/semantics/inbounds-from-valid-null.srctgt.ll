; expect: correct
; Where null is valid, an object may start there.
define ptr @src(i8 %x) null_pointer_is_valid {
  %p = getelementptr inbounds i8, ptr null, i8 %x
  ret ptr %p
}

define ptr @tgt(i8 %x) null_pointer_is_valid {
  %wide = sext i8 %x to i64
  %p = getelementptr inbounds i8, ptr null, i64 %wide
  ret ptr %p
}
