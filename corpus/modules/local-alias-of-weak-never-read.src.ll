; expect: correct
; If @g is replaced, only this module can reach what the alias names, and it never reads that.
@g = weak global i32 0
@a = internal alias i32, ptr @g

define void @f(i32 %x, i32 %y) {
  store i32 %x, ptr @a
  store i32 %y, ptr @g
  ret void
}
