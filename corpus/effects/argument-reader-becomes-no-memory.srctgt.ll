; expect: incorrect
; The result shows the load.
define i8 @src(ptr %p) memory(argmem: read) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) memory(none) {
  %v = load i8, ptr %p
  ret i8 %v
}
