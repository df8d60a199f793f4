; expect: incorrect
; The second argument lies behind the first copy.
; reason: byval
define i32 @f(ptr byval([8 x i32]) align 4 %p, ptr byval(i32) align 4 %q) {
  %v = load i32, ptr %q
  ret i32 %v
}
