declare noalias ptr @get(i64) #0

define i8 @f() {
  ret i8 0
}

attributes #0 = { nobuiltin allockind("alloc,zeroed") allocsize(0) "alloc-family"="m" }
