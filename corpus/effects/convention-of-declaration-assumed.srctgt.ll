; expect: correct
; The conventions of a call and its callee must match.
define i8 @src(i8 %x, i1 %c) {
  %f = select i1 %c, ptr @fast, ptr @plain
  call void %f()
  %r = select i1 %c, i8 0, i8 %x
  ret i8 %r
}

define i8 @tgt(i8 %x, i1 %c) {
  call void @plain()
  ret i8 %x
}

declare fastcc void @fast()
declare void @plain()
