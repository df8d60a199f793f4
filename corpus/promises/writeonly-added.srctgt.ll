; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value writeonly
define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr writeonly %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
