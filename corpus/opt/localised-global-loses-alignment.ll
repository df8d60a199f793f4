; expect: incorrect
; A global becomes an `alloca` with less alignment than its accesses claim.
; RUN: opt -passes=globalopt -S %s

@g1 = internal global i8 0, align 4

define void @f(i8 %x) norecurse {
entry:
  store i8 %x, ptr @g1, align 4
  ret void
}
