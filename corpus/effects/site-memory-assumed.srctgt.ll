; expect: correct
; The call would be undefined, so it can go.
; promise: function memory
define void @src(i1 %c) {
  br i1 %c, label %then, label %end
then:
  call void @set() memory(read)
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
