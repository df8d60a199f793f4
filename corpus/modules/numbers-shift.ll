; expect: correct
; promise: linkage private
; Unnamed symbols are numbered anew.
; RUN: opt -passes='globaldce' -S %s
@0 = private constant i32 1
@1 = private constant i32 2
@2 = private constant i32 3
declare void @use(ptr)
define void @f() {
  call void @use(ptr @1)
  call void @use(ptr @2)
  ret void
}
