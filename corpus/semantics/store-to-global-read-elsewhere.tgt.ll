@g = internal global i8 7

define i1 @f(ptr %p) {
  %same = icmp eq ptr %p, @g
  ret i1 %same
}

define i8 @reader() {
  %v = load i8, ptr @g
  ret i8 %v
}
