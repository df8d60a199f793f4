; expect: correct
; The load comes before the store, and gives poison.
; promise: value initializes
define i8 @src(ptr initializes((0, 1)) %p) {
  %v = load i8, ptr %p
  store i8 0, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  store i8 0, ptr %p
  ret i8 0
}
