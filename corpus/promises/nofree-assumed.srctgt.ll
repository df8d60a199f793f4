; expect: correct
; To free it is undefined behaviour.
; promise: value nofree
define void @src(ptr nofree %p, i1 %c) {
  br i1 %c, label %drop, label %end
drop:
  call void @free(ptr %p)
  br label %end
end:
  ret void
}

define void @tgt(ptr %p, i1 %c) {
  ret void
}

declare void @free(ptr)
