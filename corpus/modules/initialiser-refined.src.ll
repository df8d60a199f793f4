; expect: correct
; Undef may become any value, and the type does not matter.
@g = global [2 x i16] [i16 1, i16 undef], align 4
define i32 @f() {
  ret i32 0
}
