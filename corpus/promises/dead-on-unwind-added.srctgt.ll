; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: value dead_on_unwind
define void @src(ptr noalias %p) {
  store i8 1, ptr %p
  call void @ext()
  store i8 2, ptr %p
  ret void
}

define void @tgt(ptr noalias dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @ext()
  store i8 2, ptr %p
  ret void
}

declare void @ext()
