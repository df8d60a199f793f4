; expect: correct
; The callee is given the global, but with `%c` it stores through the name, which `memory(argmem)` rules out.
@g = global i32 0

define void @set(ptr %p, i1 %c, i32 %x) memory(argmem: write) {
  %to = select i1 %c, ptr @g, ptr %p
  store i32 %x, ptr %to
  ret void
}

define void @src(i1 noundef %c, i32 %x) {
  call void @set(ptr @g, i1 %c, i32 %x)
  ret void
}

define void @tgt(i1 noundef %c, i32 %x) {
  %p = select i1 %c, ptr poison, ptr @g
  call void @set(ptr %p, i1 %c, i32 %x)
  ret void
}
