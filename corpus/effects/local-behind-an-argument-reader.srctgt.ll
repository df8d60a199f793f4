; expect: correct
; This callee reads its argument alone, and follows no pointer.
declare void @peek(ptr) memory(argmem: read, inaccessiblemem: readwrite)

define i32 @src(i32 %x) {
  %a = alloca i32
  %box = alloca ptr
  store i32 %x, ptr %a
  store ptr %a, ptr %box
  call void @peek(ptr captures(none) %box)
  ret i32 0
}

define i32 @tgt(i32 %x) {
  %a = alloca i32
  %box = alloca ptr
  store ptr %a, ptr %box
  call void @peek(ptr captures(none) %box)
  ret i32 0
}
