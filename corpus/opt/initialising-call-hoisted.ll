; expect: correct
; A callee that only writes does the same each time, also to the bytes that it initialises.
; RUN: opt -passes='loop-mssa(licm)' -S %s

define i8 @f(ptr %p, i8 %x, i8 %y, i8 %z) {
entry:
  br label %b1

b1:
  %v1 = phi i8 [ %z, %entry ], [ %v3, %b1 ]
  %v2 = call i8 @unknown1(ptr %p) memory(write)
  %v3 = add i8 %v1, %y
  %v4 = icmp ne i8 %v3, %x
  br i1 %v4, label %b1, label %b2

b2:
  ret i8 %v2
}

declare i8 @unknown1(ptr initializes((0, 4))) nounwind
