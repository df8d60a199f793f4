; expect: correct
; The copy in memory gives no right to write.
declare void @f(ptr)

define i32 @src() {
  %a = alloca i32
  %s = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %s, !captures !0
  call void @f(ptr %s)
  %v = load i32, ptr %a
  ret i32 %v
}

define i32 @tgt() {
  %a = alloca i32
  %s = alloca ptr
  store i32 1, ptr %a
  store ptr %a, ptr %s, !captures !0
  call void @f(ptr %s)
  ret i32 1
}

!0 = !{!"address", !"read_provenance"}
