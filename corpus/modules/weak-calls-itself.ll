; expect: correct
; The definition that runs is the one that the linker chose, so its recursion may become a loop.
; RUN: opt -passes=tailcallelim -S %s

define weak i8 @f(i8 %x) {
entry:
  %again = icmp ugt i8 %x, 1
  br i1 %again, label %deeper, label %done
deeper:
  %half = lshr i8 %x, 1
  %r = call i8 @f(i8 %half)
  ret i8 %r
done:
  ret i8 %x
}
