; expect: correct
; What a callee allocates is not covered by its promise.
define i32 @src(i32 %x) {
  ret i32 %x
}

define i32 @tgt(i32 %x) {
  %r = call i32 @same(i32 %x)
  ret i32 %r
}

define i32 @same(i32 %x) memory(none) {
  %a = alloca i32
  store i32 %x, ptr %a
  %r = load i32, ptr %a
  ret i32 %r
}
