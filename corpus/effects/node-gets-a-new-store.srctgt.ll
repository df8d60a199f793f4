; expect: incorrect
; The caller expects the zeros of calloc there.
declare ptr @calloc(i64, i64)

define void @src(ptr %p, i32 %x) {
  %a = call ptr @calloc(i64 1, i64 32)
  %f = getelementptr i8, ptr %a, i64 16
  %none = icmp eq ptr %a, null
  br i1 %none, label %out, label %fill
fill:
  store ptr %a, ptr %p
  br label %out
out:
  ret void
}

define void @tgt(ptr %p, i32 %x) {
  %a = call ptr @calloc(i64 1, i64 32)
  %f = getelementptr i8, ptr %a, i64 16
  %none = icmp eq ptr %a, null
  br i1 %none, label %out, label %fill
fill:
  store i32 %x, ptr %f
  store ptr %a, ptr %p
  br label %out
out:
  ret void
}
