; expect: incorrect
; A `select` counts as `noundef`, though its condition may be poison.
; RUN: opt -passes=attributor -S %s

define i8 @f(i1 %a3, i8 noundef %a4) {
entry:
  %v5 = select i1 %a3, i8 0, i8 %a4
  ret i8 %v5
}
