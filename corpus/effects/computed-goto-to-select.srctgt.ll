; expect: correct
; The jump has two ends.
define i32 @src(i1 %c) {
  %to = select i1 %c, ptr blockaddress(@src, %one), ptr blockaddress(@src, %two)
  indirectbr ptr %to, [label %one, label %two]
one:
  ret i32 1
two:
  ret i32 2
}

define i32 @tgt(i1 %c) {
  %r = select i1 %c, i32 1, i32 2
  ret i32 %r
}
