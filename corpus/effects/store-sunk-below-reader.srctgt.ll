; expect: incorrect
; The callee may read the global.
define i32 @src() {
  store i32 1, ptr @v
  %r = call i32 @get()
  ret i32 %r
}

define i32 @tgt() {
  %r = call i32 @get()
  store i32 1, ptr @v
  ret i32 %r
}

@v = global i32 0

declare i32 @get() nounwind willreturn memory(read)
