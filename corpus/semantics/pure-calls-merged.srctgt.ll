; expect: correct
; Equal arguments get equal answers.
declare i8 @f(i8) memory(none) nounwind willreturn

define i8 @src(i8 %x) {
  %a = call i8 @f(i8 %x)
  %b = call i8 @f(i8 %x)
  %r = sub i8 %a, %b
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  ret i8 0
}
