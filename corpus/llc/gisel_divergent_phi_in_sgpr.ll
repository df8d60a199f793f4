; expect: incorrect
; GlobalISel keeps a phi of constants in an SGPR although its branch is divergent.
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 -global-isel %s -o -

define i32 @gisel_divergent_phi_in_sgpr(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ 1, %then ]
  ret i32 %r
}
