; expect: incorrect
; Its callers rely on the extension.
; reason: zeroext
; promise: value zeroext
define zeroext i8 @src(i8 %x) {
  ret i8 %x
}

define i8 @tgt(i8 %x) {
  ret i8 %x
}
