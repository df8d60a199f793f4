; expect: unproved
; call: the definition of a declared function may have the call's type.
declare i32 @h()
define i32 @f(i1 %c) {
  br i1 %c, label %t, label %e
t:
  %v = call i32 @h(i32 1)
  ret i32 %v
e:
  ret i32 0
}
