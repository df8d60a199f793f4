; expect: correct
; The attributes of a call and of its callee hold together.
declare i8 @get()

define void @src() {
  %v = call range(i8 1, 0) i8 @inner()
  ret void
}

define void @tgt() {
  %v = call noundef range(i8 1, 0) i8 @get()
  ret void
}

define noundef i8 @inner() {
  %v = call i8 @get()
  ret i8 %v
}
