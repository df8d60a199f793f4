; expect: correct
; A function finds the work-item id in y in bits 10 to 19 of v31, and the workgroup id in x in s12.
declare i32 @llvm.amdgcn.workitem.id.y()
declare i32 @llvm.amdgcn.workgroup.id.x()
define i32 @work_item_id_from_v31() {
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %x = call i32 @llvm.amdgcn.workgroup.id.x()
  %r = add i32 %x, %y
  ret i32 %r
}
