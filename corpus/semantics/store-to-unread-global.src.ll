; expect: correct
; Nothing reads the internal global, so the store to it may go.
@g = internal global i8 7

define i1 @f(ptr %p) {
  store i8 0, ptr @g
  %same = icmp eq ptr %p, @g
  ret i1 %same
}
