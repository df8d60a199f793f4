; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value initializes
define i8 @src(ptr %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr initializes((0, 1)) %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}
