; expect: correct
; The object may be constant, and then the callee writes it on neither side, although no access has met it before the call.
declare void @use(ptr captures(none))

define i32 @src(ptr %p) {
  call void @use(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}

define i32 @tgt(ptr captures(none) %p) {
  call void @use(ptr %p)
  %v = load i32, ptr %p
  ret i32 %v
}
