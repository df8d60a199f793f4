; expect: unproved
; Pointer Aliasing Rules: null may be a function outside address space 0.
define void @f(i1 %c) {
  br i1 %c, label %t, label %e
t:
  call addrspace(1) void null()
  ret void
e:
  ret void
}
