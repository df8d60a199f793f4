; expect: incorrect
; The target makes a promise that does not hold on every input.
; reason: frees memory
; promise: function nofree
define void @src(i1 %c, ptr %p) {
  br i1 %c, label %then, label %end
then:
  call void @free(ptr %p)
  br label %end
end:
  ret void
}

define void @tgt(i1 %c, ptr %p) nofree {
  br i1 %c, label %then, label %end
then:
  call void @free(ptr %p)
  br label %end
end:
  ret void
}

declare void @free(ptr)
