; expect: correct
; The store is undefined behaviour.
; promise: function memory
define void @src(ptr %p, i1 %c) memory(read) {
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
