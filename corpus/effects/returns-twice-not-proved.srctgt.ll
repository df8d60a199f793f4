; expect: unproved
; The second return is not followed.
; reason: returns_twice
define void @src(i8 %x) {
  call void @g()
  ret void
}

define void @tgt(i8 %x) {
  %y = add i8 %x, 1
  call void @g()
  ret void
}

declare void @g() returns_twice
