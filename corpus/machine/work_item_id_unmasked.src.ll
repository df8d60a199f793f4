; expect: incorrect
; v31 has the ids of all three axes, and is taken for the one in x.
declare i32 @llvm.amdgcn.workitem.id.x()
define i32 @work_item_id_unmasked() {
  %r = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %r
}
