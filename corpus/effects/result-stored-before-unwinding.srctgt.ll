; expect: correct
; The caller does not look at the result if the callee unwinds.
define void @src(ptr noalias writable dead_on_unwind sret(i32) %result) {
  call void @g()
  store i32 1, ptr %result
  ret void
}

define void @tgt(ptr noalias writable dead_on_unwind sret(i32) %result) {
  store i32 1, ptr %result
  call void @g()
  ret void
}

declare void @g() memory(inaccessiblemem: readwrite)
