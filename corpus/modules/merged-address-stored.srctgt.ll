; expect: correct
; @a may lie where @b does.
@o = global ptr null
@a = unnamed_addr constant i32 0
@b = constant i32 0
define void @src() {
  store ptr @a, ptr @o
  ret void
}
define void @tgt() {
  store ptr @b, ptr @o
  ret void
}
