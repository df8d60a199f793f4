; expect: unproved
; The callee may read at null, and its caller may not.
; reason: null is valid in only some of the functions
define i8 @read(ptr %p) null_pointer_is_valid {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @src(ptr %p) {
  %v = call i8 @read(ptr %p)
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
