; expect: correct
; The function gets the name of its alias.
; RUN: opt -passes='globalopt' -S %s
@x = alias i32 (), ptr @a
define internal i32 @a() {
  ret i32 1
}
define ptr @f() {
  ret ptr @a
}
