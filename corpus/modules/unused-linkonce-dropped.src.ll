; expect: proved
; promise: linkage linkonce_odr
; Each module that needs it has its own copy.
define i32 @unchanged(i32 %n) {
  %doubled = shl i32 %n, 1
  ret i32 %doubled
}
define linkonce_odr void @g() {
  ret void
}
