; expect: correct
; LLVM knows that the size of the team stays the same within a function.
define i32 @src(i1 noundef %again) {
  %first = call i32 @omp_get_num_threads()
  br i1 %again, label %ask, label %done
ask:
  %second = call i32 @omp_get_num_threads()
  ret i32 %second
done:
  ret i32 0
}

define i32 @tgt(i1 noundef %again) {
  %first = call i32 @omp_get_num_threads()
  %size = select i1 %again, i32 %first, i32 0
  ret i32 %size
}

declare i32 @omp_get_num_threads()
