; expect: incorrect
; The caller gets another exception.
declare void @t(i32)
declare i32 @__gxx_personality_v0(...)
declare void @use(ptr)
define void @f({ ptr, i32 } %a, { ptr, i32 } %b) personality ptr @__gxx_personality_v0 {
  resume { ptr, i32 } %a
}
