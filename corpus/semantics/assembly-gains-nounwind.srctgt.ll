; expect: correct
; Inline assembly unwinds only if it says so.
define void @src() {
  call void asm sideeffect "nop", ""()
  ret void
}

define void @tgt() nounwind {
  call void asm sideeffect "nop", ""() nounwind
  ret void
}
