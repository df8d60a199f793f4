@g = global i32 0

declare !callback !0 void @broker(ptr, ptr)

define internal void @cb(ptr noalias nofree readnone captures(none) %v) #0 {
  store i32 1, ptr @g, align 4
  ret void
}

define void @f(ptr nofree readnone captures(none) %p) {
  call void @broker(ptr noundef nonnull @cb, ptr noalias nofree readnone captures(none) undef)
  ret void
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(write) }

!0 = !{!1}
!1 = !{i64 0, i64 1, i1 false}
