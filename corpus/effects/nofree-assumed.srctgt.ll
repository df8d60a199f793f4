; expect: correct
; To free what the caller owns is undefined.
; promise: function nofree
define void @src(i1 %c, ptr %p) nofree {
  br i1 %c, label %then, label %end
then:
  call void @free(ptr %p)
  br label %end
end:
  ret void
}

define void @tgt(i1 %c, ptr %p) {
  ret void
}

declare void @free(ptr)
