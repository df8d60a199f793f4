; expect: correct
define void @src(ptr %p, <2 x i32> %v) {
  %r = atomicrmw sub ptr %p, <2 x i32> %v monotonic, align 8
  ret void
}

define void @tgt(ptr %p, <2 x i32> %v) {
  %n = sub <2 x i32> zeroinitializer, %v
  %r = atomicrmw add ptr %p, <2 x i32> %n monotonic, align 8
  ret void
}
