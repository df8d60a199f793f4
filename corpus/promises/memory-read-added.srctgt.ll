; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: function memory
define void @src(ptr %p, i1 %c) {
  br i1 %c, label %write, label %end
write:
  store i8 1, ptr %p
  br label %end
end:
  ret void
}

define void @tgt(ptr %p, i1 %c) memory(read) {
  br i1 %c, label %write, label %end
write:
  store i8 1, ptr %p
  br label %end
end:
  ret void
}
