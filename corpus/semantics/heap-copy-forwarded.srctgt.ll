; expect: incorrect
; The callee may change what it is given, which is now the caller's memory.
define void @src(ptr %p) {
  %copy = call ptr @_Znwm(i64 4)
  %v = load i32, ptr %p
  store i32 %v, ptr %copy
  call void @take(ptr %copy)
  ret void
}

define void @tgt(ptr %p) {
  call void @take(ptr %p)
  ret void
}

declare ptr @_Znwm(i64)
declare void @take(ptr)
