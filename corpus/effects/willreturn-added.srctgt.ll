; expect: incorrect
; The target makes a promise that does not hold on every input.
; reason: willreturn
; promise: function willreturn
define void @src(i1 %c) {
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}

define void @tgt(i1 %c) willreturn {
  br label %loop
loop:
  br i1 %c, label %loop, label %end
end:
  ret void
}
