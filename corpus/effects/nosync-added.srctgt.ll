; expect: incorrect
; The target makes a promise that does not hold on every input.
; reason: nosync
; promise: function nosync
define void @src(i1 %c) {
  br i1 %c, label %then, label %end
then:
  fence seq_cst
  br label %end
end:
  ret void
}

define void @tgt(i1 %c) nosync {
  br i1 %c, label %then, label %end
then:
  fence seq_cst
  br label %end
end:
  ret void
}
