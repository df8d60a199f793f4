; expect: correct
; The variables are split, and shrunk to a bit.
; RUN: opt -passes='globalopt' -S %s
@g = internal global { i32, i32 } zeroinitializer
define void @set(i32 %x) {
  store i32 7, ptr @g
  store i32 %x, ptr getelementptr (i8, ptr @g, i64 4)
  ret void
}
define i32 @f() {
  %a = load i32, ptr @g
  %b = load i32, ptr getelementptr (i8, ptr @g, i64 4)
  %r = add i32 %a, %b
  ret i32 %r
}
