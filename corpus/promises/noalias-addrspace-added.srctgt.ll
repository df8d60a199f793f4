; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: metadata noalias.addrspace
define i8 @src(ptr addrspace(1) %p, ptr %q, i1 %c) {
  %flat = addrspacecast ptr addrspace(1) %p to ptr
  %from = select i1 %c, ptr %flat, ptr %q
  %v = load i8, ptr %from
  ret i8 %v
}

define i8 @tgt(ptr addrspace(1) %p, ptr %q, i1 %c) {
  %flat = addrspacecast ptr addrspace(1) %p to ptr
  %from = select i1 %c, ptr %flat, ptr %q
  %v = load i8, ptr %from, !noalias.addrspace !0
  ret i8 %v
}

!0 = !{i32 1, i32 2}
