; expect: incorrect
declare noalias ptr @allocate()

define ptr @src(i8 %x) {
  %p = call ptr @allocate()
  store i8 %x, ptr %p
  ret ptr %p
}

define ptr @tgt(i8 %x) {
  %p = call ptr @allocate()
  ret ptr %p
}
