; expect: correct
; A call has the attributes of its callee.
; promise: value zeroext
define void @src(i8 %x) {
  call void @put(i8 zeroext %x)
  ret void
}

define void @tgt(i8 %x) {
  call void @put(i8 %x)
  ret void
}

declare void @put(i8 zeroext)
