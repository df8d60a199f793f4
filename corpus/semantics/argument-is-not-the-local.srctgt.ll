; expect: correct
; An argument never points to a new alloca, wherever the model puts that.
; reason: the address of a local is approximated
define i1 @src(ptr %q) {
  %slot = alloca i64
  %same = icmp eq ptr %q, %slot
  ret i1 %same
}

define i1 @tgt(ptr %q) {
  ret i1 false
}
