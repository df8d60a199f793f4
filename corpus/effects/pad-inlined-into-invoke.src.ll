; expect: correct
; The inliner joins the value that is resumed with that of the outer pad.
@ti = external constant ptr
@tj = external constant ptr
declare void @t(i32)
declare i32 @__gxx_personality_v0(...)
define internal void @g() personality ptr @__gxx_personality_v0 {
  invoke void @t(i32 0) to label %k unwind label %u
k:
  ret void
u:
  %l = landingpad { ptr, i32 } cleanup catch ptr @tj
  call void @t(i32 1)
  resume { ptr, i32 } %l
}
define i32 @f() personality ptr @__gxx_personality_v0 {
  invoke void @g() to label %k unwind label %u
k:
  ret i32 0
u:
  %l = landingpad { ptr, i32 } catch ptr @ti
  %s = extractvalue { ptr, i32 } %l, 1
  ret i32 %s
}
