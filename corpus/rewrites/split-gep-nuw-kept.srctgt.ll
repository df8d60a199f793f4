; expect: correct
; split-gep in LLVM 21 and 22: a disjoint or under an inbounds nuw step lets both new steps keep the flags.

define ptr @src(ptr %p, i64 %x) {
  %i = or disjoint i64 %x, 3
  %g = getelementptr inbounds nuw i32, ptr %p, i64 %i
  ret ptr %g
}

define ptr @tgt(ptr %p, i64 %x) {
  %b = getelementptr inbounds nuw i32, ptr %p, i64 %x
  %g = getelementptr inbounds nuw i8, ptr %b, i64 12
  ret ptr %g
}
