; expect: correct
; The argument of the tail call was a local of an earlier callee, and is no part of the frame.
declare void @use(ptr, i32)

define ptr @dangling() {
  %local = alloca i32
  ret ptr %local
}

define void @src(i32 %x) {
  %p = call ptr @dangling()
  call void @use(ptr %p, i32 %x)
  ret void
}

define void @tgt(i32 %x) {
  %p = call ptr @dangling()
  tail call void @use(ptr %p, i32 %x)
  ret void
}
