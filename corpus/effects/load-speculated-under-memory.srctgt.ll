; expect: correct
; Nobody observes the load where the source does not make it.
@g = external global i8

define i8 @src(i1 %c) memory(none) {
  br i1 %c, label %loads, label %done
loads:
  %v = load i8, ptr @g
  ret i8 %v
done:
  ret i8 0
}

define i8 @tgt(i1 %c) memory(none) {
  %v = load i8, ptr @g
  %r = select i1 %c, i8 %v, i8 0
  ret i8 %r
}
