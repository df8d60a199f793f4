; expect: correct
; The second clause catches nothing more.
define i32 @src() personality ptr @personality {
  invoke void @g() to label %ok unwind label %pad
ok:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @a catch ptr @a
  ret i32 1
}

define i32 @tgt() personality ptr @personality {
  invoke void @g() to label %ok unwind label %pad
ok:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } catch ptr @a
  ret i32 1
}

@a = external constant ptr
@b = external constant ptr
declare void @g()
declare i32 @personality(...)
