; expect: correct
; The call's own readonly was kept by @use in the source, and nothing that @use does has changed.
declare void @use(ptr)

define void @forward(ptr %p) {
  call void @use(ptr %p)
  ret void
}

define void @src(ptr readonly %p) {
  call void @forward(ptr readonly %p)
  ret void
}

define void @tgt(ptr %p) {
  call void @forward(ptr readonly %p)
  ret void
}
