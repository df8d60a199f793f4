; expect: incorrect
; memcmp orders by the first byte.
define i1 @src(ptr %p, ptr %q) {
  %c = call i32 @memcmp(ptr %p, ptr %q, i64 2)
  %r = icmp slt i32 %c, 0
  ret i1 %r
}

define i1 @tgt(ptr %p, ptr %q) {
  %x = load i16, ptr %p, align 1
  %y = load i16, ptr %q, align 1
  %r = icmp ult i16 %x, %y
  ret i1 %r
}

declare i32 @memcmp(ptr, ptr, i64)
