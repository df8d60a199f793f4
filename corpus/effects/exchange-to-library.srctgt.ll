; expect: correct
; The library function does what the instruction does.
define i32 @src(ptr %p, ptr %q) {
  %x = cmpxchg ptr %q, i32 0, i32 1 monotonic monotonic
  %r = extractvalue { i32, i1 } %x, 0
  ret i32 %r
}

define i32 @tgt(ptr %p, ptr %q) {
  %e = alloca i32
  store i32 0, ptr %e
  %ok = call i1 @__atomic_compare_exchange_4(ptr %q, ptr %e, i32 1, i32 0, i32 0)
  %r = load i32, ptr %e
  ret i32 %r
}

declare i1 @__atomic_compare_exchange_4(ptr, ptr, i32, i32, i32)
