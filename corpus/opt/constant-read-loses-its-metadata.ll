; expect: correct
; A pass may drop `!invariant.load`, although `writeonly` allows the read only for its sake.
; RUN: opt -passes='cgscc(argpromotion)' -S %s

define internal float @h0(ptr %p) {
entry:
  %v1 = load float, ptr %p, align 1, !invariant.load !3
  ret float %v1
}

define float @f(ptr writeonly %p) {
entry:
  %v1 = call float @h0(ptr %p)
  ret float %v1
}

!3 = !{}
