; expect: correct
; An acquire may count as a write, which the source rules out.
define i8 @src(ptr %p, i1 %c) memory(read) {
  br i1 %c, label %loads, label %done
loads:
  %v = load atomic i8, ptr %p acquire, align 1
  ret i8 %v
done:
  ret i8 0
}

define i8 @tgt(ptr %p, i1 %c) nosync memory(read) {
  br i1 %c, label %loads, label %done
loads:
  %v = load atomic i8, ptr %p acquire, align 1
  ret i8 %v
done:
  ret i8 0
}
