define internal fastcc void @h(ptr writeonly captures(none) initializes((0, 1)) %p) unnamed_addr #0 {
  store i8 0, ptr %p, align 1
  ret void
}

define noundef i1 @f(ptr writeonly captures(none) initializes((0, 1)) %p) local_unnamed_addr #1 {
  tail call fastcc void @h(ptr %p)
  ret i1 false
}

attributes #0 = { mustprogress nofree noinline norecurse nosync nounwind willreturn memory(argmem: write) }
attributes #1 = { mustprogress nofree norecurse nosync nounwind null_pointer_is_valid willreturn memory(argmem: write) }
