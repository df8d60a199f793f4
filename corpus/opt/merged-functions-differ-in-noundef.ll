; expect: incorrect with LLVM 16
; Two functions are merged, though only one has `!noundef`.
; RUN: opt -passes=mergefunc -S %s

@g0 = external global ptr, align 8

define fastcc void @h0(i32 %x) {
entry:
  %v1 = load volatile ptr, ptr @g0, align 4, !noundef !0
  %v2 = xor i32 %x, 2
  ret void
}

define fastcc void @h1(i32 %x) {
entry:
  %v1 = load volatile ptr, ptr @g0, align 4
  %v2 = xor i32 %x, 2
  ret void
}

!0 = !{}
