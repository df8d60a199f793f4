; expect: correct
; To call itself is undefined.
; promise: function norecurse
define void @src(i1 %c) norecurse {
  br i1 %c, label %then, label %end
then:
  call void @src(i1 false)
  call void @g()
  br label %end
end:
  ret void
}

define void @tgt(i1 %c) {
  ret void
}

declare void @g()
