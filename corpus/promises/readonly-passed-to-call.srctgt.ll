; expect: correct
; The promise of the parameter binds the callee too.
define void @src(ptr readonly %p) {
  call void @use(ptr %p)
  ret void
}

define void @tgt(ptr readonly %p) {
  call void @use(ptr readonly %p)
  ret void
}

declare void @use(ptr)
