; expect: correct
; To return is undefined behaviour.
; promise: function noreturn
define void @src(i1 %c) noreturn {
  br i1 %c, label %stop, label %end
stop:
  call void @stop()
  unreachable
end:
  ret void
}

define void @tgt(i1 %c) {
  call void @stop()
  unreachable
}

declare void @stop() noreturn
