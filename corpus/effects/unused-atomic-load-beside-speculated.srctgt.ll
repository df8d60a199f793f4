; expect: correct
; The plain load is speculated, and the unused atomic one may go.
define i8 @src(ptr %p, i1 %c) {
entry:
  %unused = load atomic i8, ptr %p unordered, align 1
  br i1 %c, label %loads, label %done
loads:
  %v = load i8, ptr %p
  ret i8 %v
done:
  ret i8 0
}

define i8 @tgt(ptr %p, i1 %c) {
  %v = load i8, ptr %p
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
