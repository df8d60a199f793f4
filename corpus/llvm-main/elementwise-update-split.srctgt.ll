; expect: correct
define void @src(ptr %p, <2 x i32> %v) {
  %r = atomicrmw elementwise nand ptr %p, <2 x i32> %v seq_cst, align 8
  ret void
}

define void @tgt(ptr %p, <2 x i32> %v) {
  %a = extractelement <2 x i32> %v, i32 0
  %b = extractelement <2 x i32> %v, i32 1
  %q = getelementptr i8, ptr %p, i64 4
  %x = atomicrmw nand ptr %p, i32 %a seq_cst, align 8
  %y = atomicrmw nand ptr %q, i32 %b seq_cst, align 4
  ret void
}
