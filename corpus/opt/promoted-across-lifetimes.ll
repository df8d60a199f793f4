; expect: incorrect
; The slot starts each trip uninitialised, but its phi carries the poison of the trip before.
; RUN: opt -passes=sroa -S %s

define i8 @f(i8 %first, i8 noundef %second) {
entry:
  %slot = alloca i8
  br label %loop
loop:
  %bits = phi i8 [ %first, %entry ], [ %second, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  call void @llvm.lifetime.start.p0(ptr %slot)
  %old = load i8, ptr %slot
  %kept = and i8 %old, -16
  %new = or i8 %kept, %bits
  store i8 %new, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  br i1 %again, label %loop, label %done
done:
  %field = and i8 %new, 15
  ret i8 %field
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
