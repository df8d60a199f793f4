; expect: correct
; The alignment of the copy is also that of the pointer which is passed.
define void @src(ptr %p) {
  call void @take(ptr byval(i32) align 8 %p)
  ret void
}

define void @tgt(ptr %p) {
  %v = load i32, ptr %p, align 8
  ret void
}

define void @take(ptr byval(i32) align 8 %p) {
  ret void
}
