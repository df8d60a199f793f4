; expect: correct
; Nobody else has a pointer to what an allocator returns.
declare noalias ptr @allocate()

define void @src(i8 %x) {
  %p = call ptr @allocate()
  store i8 %x, ptr %p
  ret void
}

define void @tgt(i8 %x) {
  %p = call ptr @allocate()
  ret void
}
