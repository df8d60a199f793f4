; expect: correct
; To synchronise is undefined.
; promise: function nosync
define void @src(i1 %c) nosync {
  br i1 %c, label %then, label %end
then:
  fence seq_cst
  br label %end
end:
  ret void
}

define void @tgt(i1 %c) {
  ret void
}
