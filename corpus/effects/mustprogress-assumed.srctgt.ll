; expect: correct
; A run that never ends is undefined, so the loop can go.
; promise: function mustprogress
define void @src(i1 %c) mustprogress {
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @tgt(i1 %c) {
  ret void
}
