; expect: incorrect
; The target makes a promise that does not hold on every input.
; promise: function noreturn
define void @src(i1 %c) {
  br i1 %c, label %stop, label %end
stop:
  call void @stop()
  unreachable
end:
  ret void
}

define void @tgt(i1 %c) noreturn {
  br i1 %c, label %stop, label %end
stop:
  call void @stop()
  unreachable
end:
  ret void
}

declare void @stop() noreturn
