; expect: incorrect
; lgkmcnt(2) may be reached by the scalar load alone, with both LDS reads in flight.
; reason: with no wait on lgkmcnt
define i32 @scalar_load_overtakes_lds(ptr addrspace(3) %p, ptr addrspace(3) %q, ptr addrspace(4) inreg align 4 %c) {
  %a = load i32, ptr addrspace(3) %p
  %k = load i32, ptr addrspace(4) %c
  %b = load i32, ptr addrspace(3) %q
  %s = shl i32 %a, 2
  %t = add i32 %s, %b
  %r = xor i32 %t, %k
  ret i32 %r
}
