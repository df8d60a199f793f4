; expect: incorrect
; floor(x) is x - fract(x) with the fraction held below 1, which is no integer for a tiny negative x.
; RUN: llc -mtriple=amdgcn -mcpu=gfx600 %s -o -

define double @floor_of_tiny_double(double %x) {
  %r = call double @llvm.floor.f64(double %x)
  ret double %r
}

declare double @llvm.floor.f64(double)
