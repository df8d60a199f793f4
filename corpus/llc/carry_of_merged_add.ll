; expect: incorrect
; Two additions of the high word become one V_ADDC_U32, whose carry out is then taken for that of the second
; alone.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define i1 @carry_of_merged_add(i64 %x, i64 %y) {
  %p = mul i64 %x, %y
  %s = add i64 %p, 2
  %r = icmp ult i64 %s, 2
  ret i1 %r
}
