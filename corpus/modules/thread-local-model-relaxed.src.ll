; expect: correct
; promise: global thread_local
; The general model works wherever the others do.
@g = thread_local(localexec) global i32 0
define i32 @f() {
  %v = load i32, ptr @g
  ret i32 %v
}
