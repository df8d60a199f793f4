; expect: correct
; writable: the bytes are loaded and stored back on entry (opt 22, loop-mssa(licm)).
define void @f(ptr noalias writable sret({i64, double}) align 8 %s, i1 %c, i2 %n) {
e:
  %p = getelementptr i8, ptr %s, i64 8
  br label %l
l:
  %i = phi i2 [0, %e], [%j, %k]
  br i1 %c, label %b, label %k
b:
  store double 1.0, ptr %p
  br label %k
k:
  %j = add i2 %i, 1
  %d = icmp eq i2 %j, %n
  br i1 %d, label %x, label %l
x:
  ret void
}
