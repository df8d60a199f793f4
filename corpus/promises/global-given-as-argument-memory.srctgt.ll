; expect: incorrect
; A global that is reached through an argument is argument memory, so the source is defined.
@g = global i32 0

define void @set(ptr %p) memory(argmem: write) {
  store i32 1, ptr %p
  ret void
}

define i32 @src() {
  call void @set(ptr @g)
  ret i32 0
}

define i32 @tgt() {
  call void @set(ptr @g)
  ret i32 1
}
