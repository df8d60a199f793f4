; expect: correct
; The outer pad gets the exception that the cleanup resumes, whatever the cleanup calls.
declare void @t(i32)
declare i32 @__gxx_personality_v0(...)
declare void @use(ptr)
define internal void @g() personality ptr @__gxx_personality_v0 {
  invoke void @t(i32 0) to label %k unwind label %u
k:
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup
  call void @t(i32 1) nounwind
  resume { ptr, i32 } %l
}
define void @f() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %k unwind label %u
k:
  ret void
u:
  %l = landingpad { ptr, i32 } catch ptr null
  %s = extractvalue { ptr, i32 } %l, 0
  call void @use(ptr %s)
  ret void
}
