; expect: incorrect
; A callee may unwind although the result is built in memory.
declare void @t(i32)
declare i32 @__gxx_personality_v0(...)
declare void @use(ptr)
define void @f(ptr sret(i32) %p) personality ptr @__gxx_personality_v0 {
  invoke void @t(i32 0) to label %k unwind label %u
k:
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup
  call void @t(i32 1)
  resume { ptr, i32 } %l
}
