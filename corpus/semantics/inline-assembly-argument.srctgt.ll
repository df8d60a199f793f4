; expect: incorrect
; Assembly is an unknown call.
define void @src(i32 %x) {
  call void asm sideeffect "", "r"(i32 %x)
  ret void
}

define void @tgt(i32 %x) {
  call void asm sideeffect "", "r"(i32 0)
  ret void
}
