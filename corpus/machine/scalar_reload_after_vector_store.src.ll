; expect: incorrect
; A word is read through the scalar cache, written by a vector store, and read through the scalar cache again, which is stale.
; reason: through the scalar cache
define i32 @scalar_reload_after_vector_store(ptr addrspace(1) inreg %p, ptr addrspace(1) inreg %q, i32 inreg %x) {
  %a = load i32, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  %b = load i32, ptr addrspace(1) %p
  %r = sub i32 %a, %b
  ret i32 %r
}
