; expect: incorrect
; The `nonnull` of a `getelementptr` without `inbounds` goes to its base.
; RUN: opt -passes=attributor -S %s

define i8 @f(ptr %p, i8 %x) {
entry:
  %v1 = getelementptr i8, ptr %p, i8 %x
  %v2 = call i8 @reading.i8.p0(ptr nonnull %v1)
  ret i8 %v2
}

declare i8 @reading.i8.p0(ptr)
