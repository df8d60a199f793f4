@ti = external constant ptr
@tj = external constant ptr

declare void @t(i32)

declare i32 @__gxx_personality_v0(...)

define i32 @f() personality ptr @__gxx_personality_v0 {
  invoke void @t(i32 0)
          to label %g.exit unwind label %u.i

u.i:
  %l.i = landingpad { ptr, i32 }
          cleanup
          catch ptr @tj
          catch ptr @ti
  invoke void @t(i32 1)
          to label %.noexc unwind label %u

.noexc:
  br label %u.body

g.exit:
  br label %k

k:
  ret i32 0

u:
  %l = landingpad { ptr, i32 }
          catch ptr @ti
  br label %u.body

u.body:
  %eh.lpad-body = phi { ptr, i32 } [ %l, %u ], [ %l.i, %.noexc ]
  %s = extractvalue { ptr, i32 } %eh.lpad-body, 1
  ret i32 %s
}
