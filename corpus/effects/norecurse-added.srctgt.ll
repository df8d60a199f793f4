; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: function norecurse
define void @src(i1 %c) {
  br i1 %c, label %then, label %end
then:
  call void @src(i1 false)
  call void @g()
  br label %end
end:
  ret void
}

define void @tgt(i1 %c) norecurse {
  br i1 %c, label %then, label %end
then:
  call void @tgt(i1 false)
  call void @g()
  br label %end
end:
  ret void
}

declare void @g()
