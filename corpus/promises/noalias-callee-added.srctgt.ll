; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value noalias
define i8 @src(ptr %p, ptr %q) {
  %v = call i8 @stores(ptr %p, ptr %q)
  ret i8 %v
}

define i8 @tgt(ptr %p, ptr %q) {
  %v = call i8 @stores_apart(ptr %p, ptr %q)
  ret i8 %v
}

define i8 @stores(ptr %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @stores_apart(ptr noalias %p, ptr %q) {
  store i8 1, ptr %p
  store i8 2, ptr %q
  %v = load i8, ptr %p
  ret i8 %v
}
