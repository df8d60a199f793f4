; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: metadata captures
define void @src(ptr %p, i1 %c) {
  %a = alloca ptr
  store ptr %p, ptr %a
  br i1 %c, label %use, label %end
use:
  %q = load ptr, ptr %a
  store i8 2, ptr %q
  br label %end
end:
  ret void
}

define void @tgt(ptr %p, i1 %c) {
  %a = alloca ptr
  store ptr %p, ptr %a, !captures !0
  br i1 %c, label %use, label %end
use:
  %q = load ptr, ptr %a
  store i8 2, ptr %q
  br label %end
end:
  ret void
}

!0 = !{!"address", !"read_provenance"}
