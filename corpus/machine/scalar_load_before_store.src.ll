; expect: correct
; A scalar load may read what the wave overwrites later.
define i32 @scalar_load_before_store(ptr addrspace(1) inreg %p, i32 inreg %x) {
  %a = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %p
  ret i32 %a
}
