; expect: incorrect
define void @src() {
  call void asm sideeffect unwind "call thrower", ""()
  ret void
}

define void @tgt() nounwind {
  call void asm sideeffect unwind "call thrower", ""()
  ret void
}
