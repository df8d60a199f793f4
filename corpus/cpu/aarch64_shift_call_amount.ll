; expect: incorrect
; The amount goes to __ashlti3 as 32 bits with any bits above them, and libgcc's function reads all 64.
; RUN: llc -mtriple=aarch64-linux-gnu %s -o -

define i128 @shift_call_amount(i128 %x, i32 %amount) minsize {
  %wide = zext i32 %amount to i128
  %r = shl i128 %x, %wide
  ret i128 %r
}
