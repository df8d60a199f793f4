; expect: correct
; LLVM knows by its name that access does not write its argument.
define i8 @src(ptr noalias %p) {
  call i32 @access(ptr %p, i32 0)
  %r = load i8, ptr %p
  ret i8 %r
}

define i8 @tgt(ptr noalias %p) {
  %r = load i8, ptr %p
  call i32 @access(ptr %p, i32 0)
  ret i8 %r
}

declare i32 @access(ptr, i32)
