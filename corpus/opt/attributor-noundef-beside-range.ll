; expect: incorrect
; A result gets `noundef`, though its `range` makes it poison.
; RUN: opt -passes=attributor -S %s

define range(i8 0, -128) i8 @f() {
entry:
  ret i8 -1
}
