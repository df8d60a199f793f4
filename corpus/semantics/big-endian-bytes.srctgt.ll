; expect: correct
; The first byte is the highest.
target datalayout = "E"

define i8 @src(ptr %p) {
  store i16 258, ptr %p
  %v = load i8, ptr %p
  ret i8 %v
}

define i8 @tgt(ptr %p) {
  store i16 258, ptr %p
  ret i8 1
}
