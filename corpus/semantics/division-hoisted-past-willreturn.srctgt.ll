; expect: correct
; This one does.
declare void @f() nounwind willreturn

define i8 @src(i8 %x) {
  call void @f()
  %r = udiv i8 1, %x
  ret i8 %r
}

define i8 @tgt(i8 %x) {
  %r = udiv i8 1, %x
  call void @f()
  ret i8 %r
}
