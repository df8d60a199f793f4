; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value dead_on_return
define void @src(ptr %p) {
  call void @set(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @set_dead(ptr %p)
  ret void
}

define void @set(ptr %p) {
  store i8 1, ptr %p
  ret void
}

define void @set_dead(ptr dead_on_return %p) {
  store i8 1, ptr %p
  ret void
}
