; expect: incorrect
; The ends are the wrong way round.
define i32 @src(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@src, %one), ptr blockaddress(@src, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @tgt(i1 %c) {
  %r = select i1 %c, i32 2, i32 1
  ret i32 %r
}
