; expect: incorrect
; reason: llvm.used
; promise: linkage appending
; The symbol must reach the linker.
@g = internal global i32 0
@llvm.used = appending global [1 x ptr] [ptr @g], section "llvm.metadata"
define i32 @unchanged(i32 %n) {
  %doubled = shl i32 %n, 1
  ret i32 %doubled
}
