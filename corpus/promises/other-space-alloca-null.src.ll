; expect: unproved
; alloca: outside address space 0 a stack object may lie at null.
target datalayout = "A5"
define i1 @f() {
  %a = alloca i8, addrspace(5)
  store i8 0, ptr addrspace(5) %a
  %c = icmp eq ptr addrspace(5) %a, null
  ret i1 false
}
