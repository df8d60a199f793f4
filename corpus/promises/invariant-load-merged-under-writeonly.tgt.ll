define i32 @f(ptr writeonly captures(none) %p, i8 %x) local_unnamed_addr #0 {
entry:
  %0 = sext i8 %x to i64
  %v1 = getelementptr i8, ptr %p, i64 %0
  %1 = load i32, ptr %v1, align 1
  store i32 %1, ptr %p, align 1
  ret i32 %1
}

attributes #0 = { mustprogress nofree norecurse nosync nounwind willreturn memory(argmem: readwrite) }
