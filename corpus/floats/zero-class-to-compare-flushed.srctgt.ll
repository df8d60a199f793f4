; expect: incorrect
; A comparison sees a flushed denormal as zero, and is.fpclass does not.
define i1 @src(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = call i1 @llvm.is.fpclass.f32(float %x, i32 96)
  ret i1 %r
}

define i1 @tgt(float %x) "denormal-fp-math"="preserve-sign,preserve-sign" {
  %r = fcmp oeq float %x, 0.0
  ret i1 %r
}

declare i1 @llvm.is.fpclass.f32(float, i32)
