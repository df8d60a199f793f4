; expect: correct
; The loop has no phis, but its state is in memory.
define void @src() {
  ret void
}

define void @tgt() {
entry:
  %counter = alloca i8
  store i8 0, ptr %counter
  br label %loop
loop:
  %i = load i8, ptr %counter
  %next = add i8 %i, 1
  store i8 %next, ptr %counter
  %done = icmp eq i8 %i, 9
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
