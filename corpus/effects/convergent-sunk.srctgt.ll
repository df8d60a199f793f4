; expect: incorrect
; Fewer threads would make the call together.
; reason: convergent
; promise: function convergent
define i32 @src(i1 %c) {
  %r = call i32 @vote()
  br i1 %c, label %then, label %end
then:
  ret i32 %r
end:
  ret i32 0
}

define i32 @tgt(i1 %c) {
  br i1 %c, label %then, label %end
then:
  %r = call i32 @vote()
  ret i32 %r
end:
  ret i32 0
}

declare i32 @vote() convergent nounwind willreturn memory(none)
