; expect: correct
; The first store is seen only by unwinding.
; promise: value dead_on_unwind
define void @src(ptr noalias dead_on_unwind %p) {
  store i8 1, ptr %p
  call void @ext()
  store i8 2, ptr %p
  ret void
}

define void @tgt(ptr noalias %p) {
  call void @ext()
  store i8 2, ptr %p
  ret void
}

declare void @ext()
