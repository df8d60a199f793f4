@a = private unnamed_addr constant i32 1
@b = private unnamed_addr constant i32 1
declare void @use(ptr)
define i1 @f(i1 %c) {
  call void @use(ptr @a)
  %p = select i1 %c, ptr @a, ptr @b
  %r = icmp eq ptr %p, @a
  ret i1 %r
}
