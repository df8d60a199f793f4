; expect: incorrect
; Another function reads the internal global, so the store to it must stay.
@g = internal global i8 7

define i1 @f(ptr %p) {
  store i8 0, ptr @g
  %same = icmp eq ptr %p, @g
  ret i1 %same
}

define i8 @reader() {
  %v = load i8, ptr @g
  ret i8 %v
}
