; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value nofree
define void @src(ptr %p, i1 %c) {
  br i1 %c, label %drop, label %end
drop:
  call void @free(ptr %p)
  br label %end
end:
  ret void
}

define void @tgt(ptr nofree %p, i1 %c) {
  br i1 %c, label %drop, label %end
drop:
  call void @free(ptr %p)
  br label %end
end:
  ret void
}

declare void @free(ptr)
