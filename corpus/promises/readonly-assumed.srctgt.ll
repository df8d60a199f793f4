; expect: correct
; The store is undefined behaviour.
; promise: value readonly
define void @src(ptr readonly %p, i1 %c) {
  br i1 %c, label %write, label %end
write:
  store i8 1, ptr %p
  br label %end
end:
  ret void
}

define void @tgt(ptr %p, i1 %c) {
  ret void
}
