; expect: incorrect
; FastISel takes a signext argument to be extended to 64 bits, where a caller extends it to 32.
; RUN: llc -mtriple=aarch64-linux-gnu -O0 -fast-isel -global-isel=0 < %s
define i64 @f(i8 signext %x) {
  %wide = sext i8 %x to i64
  ret i64 %wide
}
