; expect: incorrect
; The dynamic linker may replace @g.
define i32 @g() {
  ret i32 1
}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"SemanticInterposition", i32 1}
define i32 @src() {
  %v = call i32 @g()
  ret i32 %v
}
define i32 @tgt() {
  ret i32 1
}
