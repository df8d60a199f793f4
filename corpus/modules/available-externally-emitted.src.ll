; expect: incorrect
; promise: linkage available_externally
; It clashes with the other module's definition.
define available_externally i32 @h(i32 %x) {
  ret i32 %x
}
define i32 @f(i32 %x) {
  %r = call i32 @h(i32 %x)
  ret i32 %r
}
