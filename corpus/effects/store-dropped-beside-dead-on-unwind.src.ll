; expect: incorrect
; Only what the parameter points to is dead after unwinding.
@g = global i32 0
declare void @t() memory(inaccessiblemem: readwrite)
define void @f(ptr dead_on_unwind %p) {
  store i32 1, ptr @g
  call void @t()
  store i32 2, ptr @g
  ret void
}
