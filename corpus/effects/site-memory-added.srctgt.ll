; expect: incorrect
; The callee writes a global.
; reason: writes memory
; promise: function memory
define void @src() {
  call void @set()
  ret void
}

define void @tgt() {
  call void @set() memory(read)
  ret void
}

@v = global i32 0

define void @set() {
  store i32 1, ptr @v
  ret void
}
