; expect: correct
; LLVM folds the round trip to the pointer.
define i8 @src(ptr %p) {
  %i = ptrtoint ptr %p to i64
  %q = inttoptr i64 %i to ptr
  %v = load i8, ptr %q
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  %v = load i8, ptr %p
  ret i8 %v
}
