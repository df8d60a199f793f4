; expect: incorrect
; With std::nothrow, new may give null.
@nothrow = external global i8
declare ptr @_ZnwmRKSt9nothrow_t(i64, ptr)
define ptr @src() {
  %p = call ptr @_ZnwmRKSt9nothrow_t(i64 4, ptr @nothrow)
  ret ptr %p
}
define ptr @tgt() {
  %p = call noundef nonnull ptr @_ZnwmRKSt9nothrow_t(i64 4, ptr @nothrow)
  ret ptr %p
}
