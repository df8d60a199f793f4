; expect: incorrect
; The caller puts an inreg argument into s0, which holds the scratch descriptor. The callee looks for it in s16.
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s -o -

declare void @callee(i32 inreg)

define void @inreg_argument_in_descriptor() {
  call void @callee(i32 inreg 7)
  ret void
}
