; expect: incorrect
; reason: constant memory
; The store is now undefined.
@g = internal global i32 0
define i32 @f(i32 %x) {
  store i32 %x, ptr @g
  ret i32 %x
}
