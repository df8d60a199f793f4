; expect: incorrect
; A plain store goes, which leaves an atomic or volatile one as the first under `initializes`.
; RUN: opt -passes=dse -S %s

define i8 @f(i8 %x, ptr initializes((0, 1)) %p, i8 %y) {
entry:
  store i8 %y, ptr %p, align 1
  store atomic i8 %x, ptr %p monotonic, align 1
  ret i8 %x
}
