; expect: incorrect
; An empty variable may lie where the next begins.
@a = global [0 x i8] zeroinitializer
@b = global i8 0
define i1 @src() {
  %c = icmp eq ptr @a, @b
  ret i1 %c
}
define i1 @tgt() {
  ret i1 false
}
