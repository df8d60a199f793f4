; expect: incorrect
; reason: @g is no longer defined
; promise: linkage external
; Other modules may call @g.
define i32 @unchanged(i32 %n) {
  %doubled = shl i32 %n, 1
  ret i32 %doubled
}
define void @g() {
  ret void
}
