; expect: incorrect
; The callee may rely on the extension.
define void @src(i8 %x) {
  call void @put(i8 signext %x)
  ret void
}

define void @tgt(i8 %x) {
  call void @put(i8 %x)
  ret void
}

declare void @put(i8)
