; expect: incorrect
; The first pointer may be out of bounds, and so poison, where the second is not.
declare void @use(ptr)

define void @src(ptr %p, i64 %row, i64 %column) {
  %first = getelementptr inbounds [3 x i16], ptr %p, i64 %row, i64 %column
  call void @use(ptr %first)
  %thrice = mul nsw i64 %row, 3
  %second = getelementptr inbounds [3 x i16], ptr %p, i64 %thrice, i64 %column
  call void @use(ptr %second)
  ret void
}

define void @tgt(ptr %p, i64 %row, i64 %column) {
  %first = getelementptr inbounds [3 x i16], ptr %p, i64 %row, i64 %column
  call void @use(ptr %first)
  %step = mul i64 %row, 6
  %second = getelementptr inbounds i16, ptr %first, i64 %step
  call void @use(ptr %second)
  ret void
}
