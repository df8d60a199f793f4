; expect: incorrect
; The callee may unwind.
declare void @f()

define i8 @src() personality ptr null {
  invoke void @f() to label %ok unwind label %pad
ok:
  ret i8 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  ret i8 1
}

define i8 @tgt() personality ptr null {
  call void @f()
  ret i8 0
}
