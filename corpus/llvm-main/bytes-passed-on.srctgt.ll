; expect: incorrect
declare b16 @use(b16)

define b16 @src(i1 %c, b16 %x) {
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  %v = phi b16 [ %x, %a ], [ 7, %0 ]
  %r = call b16 @use(b16 %v)
  ret b16 %r
}

define b16 @tgt(i1 %c, b16 %x) {
  %r = call b16 @use(b16 %x)
  ret b16 %r
}
