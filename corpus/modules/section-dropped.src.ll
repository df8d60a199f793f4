; expect: incorrect
; reason: section
; promise: global section
; The linker gathers that section.
@g = global i32 0, section "table", align 4
define i32 @f() {
  ret i32 0
}
