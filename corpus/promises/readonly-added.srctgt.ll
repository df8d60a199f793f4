; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value readonly
define void @src(ptr %p, i1 %c) {
  br i1 %c, label %write, label %end
write:
  store i8 1, ptr %p
  br label %end
end:
  ret void
}

define void @tgt(ptr readonly %p, i1 %c) {
  br i1 %c, label %write, label %end
write:
  store i8 1, ptr %p
  br label %end
end:
  ret void
}
