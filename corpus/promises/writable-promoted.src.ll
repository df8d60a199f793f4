; expect: correct
; writable, noalias: a store may be introduced on a path that had none (opt 22, loop-mssa(licm)).
define void @f(ptr noalias writable dereferenceable(4) align 4 %p, i8 %n) {
e:
  br label %l
l:
  %i = phi i8 [0, %e], [%j, %b]
  %c = icmp ult i8 %i, %n
  br i1 %c, label %b, label %x
b:
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  %j = add i8 %i, 1
  br label %l
x:
  ret void
}
