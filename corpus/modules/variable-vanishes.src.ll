; expect: incorrect
; reason: @g is no longer defined
; Other modules may use @g.
@g = global i32 0
define i32 @unchanged(i32 %n) {
  %doubled = shl i32 %n, 1
  ret i32 %doubled
}
