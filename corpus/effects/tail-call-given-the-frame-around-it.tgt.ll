declare void @use(ptr)

define void @f(ptr %p, i1 noundef %again) {
entry:
  tail call void @use(ptr %p)
  %a = alloca i32
  br i1 %again, label %inner, label %out

inner:
  call void @f(ptr %a, i1 false)
  br label %out

out:
  ret void
}
