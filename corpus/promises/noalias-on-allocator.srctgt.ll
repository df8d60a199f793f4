; expect: proved
; The result of `malloc` is new anyway.
define i8 @src() {
  ret i8 0
}

define i8 @tgt() {
  %p = call noalias ptr @malloc(i64 1)
  ret i8 0
}

declare noalias ptr @malloc(i64)
