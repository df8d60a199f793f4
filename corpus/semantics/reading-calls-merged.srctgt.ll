; expect: incorrect
; The store lies between them.
declare i8 @f(ptr) memory(argmem: read) nounwind willreturn

define i8 @src(ptr %p) {
  %a = call i8 @f(ptr %p)
  store i8 1, ptr %p
  %b = call i8 @f(ptr %p)
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @tgt(ptr %p) {
  store i8 1, ptr %p
  ret i8 0
}
