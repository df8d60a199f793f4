; expect: incorrect
; Another thread may write the data once it has seen the flag.
; reason: load below a release
@flag = global i32 0
@data = global i32 0

define i32 @src() {
  %v = load i32, ptr @data
  store atomic i32 1, ptr @flag release, align 4
  ret i32 %v
}

define i32 @tgt() {
  store atomic i32 1, ptr @flag release, align 4
  %v = load i32, ptr @data
  ret i32 %v
}
