; expect: incorrect
; The target makes a promise that does not hold on every input.
; reason: must make progress
; promise: function mustprogress
define void @src(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @tgt(i1 %c) mustprogress {
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}
