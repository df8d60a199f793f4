; expect: correct
; One goes, and one becomes a thunk.
; RUN: opt -passes='mergefunc' -S %s
declare void @use(ptr)
define i32 @a(i32 %x) unnamed_addr {
  %y = add i32 %x, 1
  %z = mul i32 %y, %x
  %w = xor i32 %z, 9
  ret i32 %w
}
define internal i32 @b(i32 %x) unnamed_addr {
  %y = add i32 %x, 1
  %z = mul i32 %y, %x
  %w = xor i32 %z, 9
  ret i32 %w
}
define i32 @c(i32 %x) unnamed_addr {
  %y = add i32 %x, 1
  %z = mul i32 %y, %x
  %w = xor i32 %z, 9
  ret i32 %w
}
define weak i32 @d(i32 %x) unnamed_addr {
  %y = add i32 %x, 1
  %z = mul i32 %y, %x
  %w = xor i32 %z, 9
  ret i32 %w
}
define weak i32 @e(i32 %x) unnamed_addr {
  %y = add i32 %x, 1
  %z = mul i32 %y, %x
  %w = xor i32 %z, 9
  ret i32 %w
}
define void @f() {
  call void @use(ptr @a)
  call void @use(ptr @b)
  call void @use(ptr @c)
  call void @use(ptr @d)
  ret void
}
