; expect: correct
; The argument may point to constant memory, where an ordering means nothing on either side.
define i32 @src(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  %s = add i32 %r, 0
  ret i32 %s
}

define i32 @tgt(ptr %p) {
  %r = load atomic i32, ptr %p acquire, align 4
  ret i32 %r
}
