; expect: correct
; byval: align is the known alignment at the call site (opt 22, cgscc(argpromotion)).
define internal i32 @h(ptr byval({i32, i32}) align 4 %p) {
  %q = getelementptr i8, ptr %p, i64 4
  %v = load i32, ptr %q
  store i32 0, ptr %q
  ret i32 %v
}
define i32 @f(ptr %p) {
  %v = call i32 @h(ptr byval({i32, i32}) align 4 %p)
  ret i32 %v
}
