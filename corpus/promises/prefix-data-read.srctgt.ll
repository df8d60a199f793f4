; expect: unproved
; Prefix data lies before the function and may be read, so the branch is not dead.
define void @prefixed() prefix i32 7 {
  ret void
}

define i32 @src(i1 %c) {
  br i1 %c, label %read, label %done
read:
  %v = load i32, ptr getelementptr (i8, ptr @prefixed, i64 -4), align 1
  ret i32 %v
done:
  ret i32 0
}

define i32 @tgt(i1 %c) {
  ret i32 0
}
