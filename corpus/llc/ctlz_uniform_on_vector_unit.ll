; expect: incorrect
; When a uniform 64-bit ctlz moves to the vector unit, the -1 that V_FFBH_U32 gives for zero wraps when 32 is
; added.
; RUN: llc -mtriple=amdgcn -mcpu=gfx600 %s -o -

define i64 @ctlz_uniform_on_vector_unit(i64 inreg %x) {
  %s = call i64 @llvm.bswap.i64(i64 %x)
  %r = call i64 @llvm.ctlz.i64(i64 %s, i1 false)
  ret i64 %r
}

declare i64 @llvm.bswap.i64(i64)
declare i64 @llvm.ctlz.i64(i64, i1)
