; expect: correct
; Of two LDS reads and a scalar load at most one is left; LDS is in order, so the first read has arrived.
define i32 @lds_order_survives_scalar_load(ptr addrspace(3) %p, ptr addrspace(3) %q, ptr addrspace(4) inreg align 4 %c) {
  %a = load i32, ptr addrspace(3) %p
  %k = load i32, ptr addrspace(4) %c
  %b = load i32, ptr addrspace(3) %q
  %s = shl i32 %a, 2
  %t = add i32 %s, %b
  %r = xor i32 %t, %k
  ret i32 %r
}
