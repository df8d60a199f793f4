@ti = external constant ptr
@tj = external constant ptr

declare void @t(i32)

declare i32 @__gxx_personality_v0(...)

declare void @use(ptr)

define i32 @f() personality ptr @__gxx_personality_v0 {
  invoke void @t(i32 0)
          to label %k unwind label %u

k:
  ret i32 0

u:
  %l = landingpad { ptr, i32 }
          catch ptr @ti
          filter [1 x ptr] [ptr @tj]
          catch ptr null
  ret i32 1
}

define i32 @g() personality ptr @__gxx_personality_v0 {
  invoke void @t(i32 0)
          to label %k unwind label %u

k:
  ret i32 0

u:
  %l = landingpad { ptr, i32 }
          catch ptr @ti
  ret i32 1
}
