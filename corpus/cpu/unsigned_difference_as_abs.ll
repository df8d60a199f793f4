; expect: incorrect
; The distance of two unsigned words is computed as the absolute value of a signed one.
; RUN: llc -mtriple=aarch64-linux-gnu < %s
define i64 @f(i64 %x, i32 %y) {
  %zero = xor i64 %x, %x
  %ones = add i64 %zero, -1
  %word = trunc i64 %ones to i32
  %left = zext i32 %word to i64
  %right = zext i32 %y to i64
  %difference = sub i64 %left, %right
  %distance = call i64 @llvm.abs.i64(i64 %difference, i1 false)
  ret i64 %distance
}

declare i64 @llvm.abs.i64(i64, i1)
