; expect: correct
define i8 @src(i8 %x) {
  ret i8 %x
}

define i8 @tgt(i8 %x) {
  %a = alloca i8
  %s = alloca ptr
  %t = alloca ptr
  store i8 %x, ptr %a
  store ptr %a, ptr %s
  %b = load b64, ptr %s
  store b64 %b, ptr %t
  %q = load ptr, ptr %t
  %r = load i8, ptr %q
  ret i8 %r
}
