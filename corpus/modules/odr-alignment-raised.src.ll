; expect: incorrect
; reason: aligned to 16
; The linker may pick another module's copy.
@g = linkonce_odr global i32 0, align 4
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 %v
}
