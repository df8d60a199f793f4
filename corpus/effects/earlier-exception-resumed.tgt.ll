declare void @t(i32)
declare i32 @__gxx_personality_v0(...)
declare void @use(ptr)
define void @f() personality ptr @__gxx_personality_v0 {
  invoke void @t(i32 0) to label %k unwind label %u
k:
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup
  invoke void @t(i32 1) to label %r unwind label %v
r:
  resume { ptr, i32 } %l
v:
  %m = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %l
}
