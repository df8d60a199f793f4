; expect: correct
; A callee unwinds alike from a call and from an invoke.
declare void @f()

define void @src() personality ptr null {
  invoke void @f() to label %done unwind label %pad
done:
  ret void
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

define void @tgt() personality ptr null {
  call void @f()
  ret void
}
