; expect: correct
; The call may be made where the source makes none.
; promise: function speculatable
define i8 @src(i1 %c) {
  br i1 %c, label %then, label %end
then:
  %r = call i8 @get()
  ret i8 %r
end:
  ret i8 0
}

define i8 @tgt(i1 %c) {
  %r = call i8 @get()
  %s = select i1 %c, i8 %r, i8 0
  ret i8 %s
}

declare i8 @get() speculatable nounwind willreturn memory(none)
