; expect: incorrect
; Without a promise of progress, an endless loop is a behaviour.
define void @src(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @tgt(i1 %c) {
  ret void
}
