; expect: unproved
; allockind: an unused block may go, since the attribute and not the name says so (opt 22, instcombine).
; reason: LLVM may remove or fold a call of this allocator
declare noalias ptr @get(i64) nobuiltin allockind("alloc,zeroed") allocsize(0) "alloc-family"="m"
define i8 @f() {
  %p = call ptr @get(i64 8)
  %v = load i8, ptr %p
  ret i8 %v
}
