; expect: correct
; Equal variables keep their numbers when their uses change places.
@0 = internal global i32 0
@1 = internal global i32 0
declare void @use(ptr, ptr)
define void @f() {
  store i32 1, ptr @0
  store i32 2, ptr @1
  call void @use(ptr @0, ptr @1)
  ret void
}
