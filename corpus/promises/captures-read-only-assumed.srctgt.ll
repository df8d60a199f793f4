; expect: correct
; The copy that the callee keeps cannot write the local.
; promise: value captures
define i8 @src(i1 %c) {
  %a = alloca i8
  store i8 1, ptr %a
  call void @keep_less(ptr %a)
  br i1 %c, label %use, label %end
use:
  %p = load ptr, ptr @kept
  store i8 2, ptr %p
  br label %end
end:
  store ptr null, ptr @kept
  %v = load i8, ptr %a
  ret i8 %v
}

define i8 @tgt(i1 %c) {
  store ptr null, ptr @kept
  ret i8 1
}

@kept = global ptr null

define void @keep(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}

define void @keep_less(ptr captures(address, read_provenance) %p) {
  store ptr %p, ptr @kept
  ret void
}
