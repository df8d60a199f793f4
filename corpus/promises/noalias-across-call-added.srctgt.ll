; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value noalias
define i8 @src(ptr %p) {
  %v = call i8 @around(ptr %p)
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %v = call i8 @around_apart(ptr %p)
  ret i8 %v
}

define i8 @around(ptr %p) {
  store i8 1, ptr %p
  call void @ext()
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @around_apart(ptr noalias %p) {
  store i8 1, ptr %p
  call void @ext()
  %v = load i8, ptr %p
  ret i8 %v
}

declare void @ext() nounwind
