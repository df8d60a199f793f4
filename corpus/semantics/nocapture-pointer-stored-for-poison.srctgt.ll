; expect: correct
; Any pointer refines poison, and passes make use of that whatever the pointer has promised.
define void @src(ptr %slot, ptr captures(none) %kept, i8 %x) {
  %zero = and i8 %x, 0
  %same = getelementptr i8, ptr %kept, i8 %zero
  store ptr %same, ptr %slot
  ret void
}

define void @tgt(ptr %slot, ptr captures(none) %kept, i8 %x) {
  store ptr %kept, ptr %slot
  ret void
}
