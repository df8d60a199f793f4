; expect: correct
; All threads still make the call together.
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
  %r = call i32 @vote()
  %s = select i1 %c, i32 %r, i32 0
  ret i32 %s
}

declare i32 @vote() convergent nounwind willreturn memory(none)
