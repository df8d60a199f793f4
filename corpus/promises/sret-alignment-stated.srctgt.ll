; expect: incorrect
; A result has the alignment of its type, unless another is stated.
define void @src(ptr sret(i32) align 2 %result) {
  store i32 1, ptr %result, align 1
  ret void
}

define void @tgt(ptr sret(i32) align 2 %result) {
  store i32 1, ptr %result, align 4
  ret void
}
