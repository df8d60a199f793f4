; expect: correct
; No other module can name them.
; RUN: opt -passes='globaldce' -S %s
@0 = private constant i8 1
@1 = global i32 2
@2 = global i64 3
define ptr @f() {
  store i64 1, ptr @2
  ret ptr @1
}
