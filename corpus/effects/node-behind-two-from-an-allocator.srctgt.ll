; expect: incorrect
; The caller can follow the list, whoever allocated its nodes.
declare noalias ptr @make()

define void @src(ptr %p, i32 %x) {
  %a = call ptr @make()
  %b = call ptr @make()
  %c = call ptr @make()
  store i32 %x, ptr %a
  store ptr %a, ptr %b
  store ptr %b, ptr %c
  store ptr %c, ptr %p
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %a = call ptr @make()
  %b = call ptr @make()
  %c = call ptr @make()
  store i32 0, ptr %a
  store ptr %a, ptr %b
  store ptr %b, ptr %c
  store ptr %c, ptr %p
  ret void
}
