; expect: correct
; A call with another convention than its callee is undefined.
; promise: convention *
define void @src(i1 %c) {
  br i1 %c, label %then, label %end
then:
  call fastcc void @set()
  br label %end
end:
  ret void
}

define void @tgt(i1 %c) {
  ret void
}

@v = global i32 0

define void @set() {
  store i32 1, ptr @v
  ret void
}
