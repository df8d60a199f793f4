; expect: correct
; In the inner call, %p is a local of the outer one, whose frame is not given up.
declare void @use(ptr)

define void @f(ptr %p, i1 noundef %again) {
entry:
  call void @use(ptr %p)
  %a = alloca i32
  br i1 %again, label %inner, label %out

inner:
  call void @f(ptr %a, i1 false)
  br label %out

out:
  ret void
}
