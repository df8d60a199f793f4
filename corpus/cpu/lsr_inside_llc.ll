; expect: incorrect with LLVM 16
; RUN: llc -mtriple=aarch64-linux-gnu < %s
; LLVM 16, run under qemu-aarch64. f(p) must be 3 and is 1. 17 is right. The fault is in loop-reduce, an IR pass that llc runs.
define i32 @f(ptr %out) {
entry:
  br label %loop
loop:
  %left = phi i32 [ 2, %entry ], [ %left.next, %loop ]
  %trips = phi i64 [ 0, %entry ], [ %trips.next, %loop ]
  %trips.next = add nsw i64 %trips, 1
  %left.next = add nsw i32 %left, -1
  %more = icmp sgt i32 %left, 0
  br i1 %more, label %loop, label %after
after:
  br label %done
done:
  %wide = zext i32 %left to i64
  store volatile i64 %trips, ptr %out
  store volatile i64 %wide, ptr %out
  %r = urem i32 %left.next, 7
  ret i32 %r
}
