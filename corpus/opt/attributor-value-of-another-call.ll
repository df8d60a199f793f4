; expect: incorrect
; The result of a recursive call is replaced by a value of the calling run.
; RUN: opt -passes=attributor -S %s

define i32 @h0(i32 %a0) {
entry:
  %v1 = lshr i32 %a0, 1
  %v2 = icmp eq i32 %a0, 0
  br i1 %v2, label %join5, label %deeper4

deeper4:
  %v6 = call i32 @h0(i32 %v1)
  br label %join5

join5:
  %v7 = phi i32 [ %v1, %entry ], [ %v6, %deeper4 ]
  ret i32 %v7
}
