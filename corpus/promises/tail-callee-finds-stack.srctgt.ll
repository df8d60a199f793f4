; expect: incorrect
; The callee reaches the caller's alloca through a global.
; promise: marker tail
define i8 @src() {
  %a = alloca i8
  store i8 1, ptr %a
  store ptr %a, ptr @kept
  %v = call i8 @peek()
  store ptr null, ptr @kept
  ret i8 %v
}

define i8 @tgt() {
  %a = alloca i8
  store i8 1, ptr %a
  store ptr %a, ptr @kept
  %v = tail call i8 @peek()
  store ptr null, ptr @kept
  ret i8 %v
}

@kept = global ptr null

define i8 @peek() {
  %p = load ptr, ptr @kept
  %v = load i8, ptr %p
  ret i8 %v
}
