declare void @t(i32)

declare i32 @__gxx_personality_v0(...)

declare void @use(ptr)

define void @f() personality ptr @__gxx_personality_v0 {
  invoke void @t(i32 0)
          to label %g.exit unwind label %u.i

u.i:
  %l.i = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  call void @t(i32 1) #0
  br label %u.body

g.exit:
  br label %k

k:
  ret void

u:                                                ; No predecessors!
  %l = landingpad { ptr, i32 }
          catch ptr null
  br label %u.body

u.body:
  %eh.lpad-body = phi { ptr, i32 } [ %l, %u ], [ %l.i, %u.i ]
  %s = extractvalue { ptr, i32 } %eh.lpad-body, 0
  call void @use(ptr %s)
  ret void
}

attributes #0 = { nounwind }
