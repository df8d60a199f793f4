; expect: incorrect
; An 8-bit ctlz that gives -1 for zero becomes V_FFBH_U32, which counts in 32 bits.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s -o -

define i8 @ctlz_narrow_select(i8 %x) {
  %zero = icmp eq i8 %x, 0
  %count = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %r = select i1 %zero, i8 -1, i8 %count
  ret i8 %r
}

declare i8 @llvm.ctlz.i8(i8, i1)
