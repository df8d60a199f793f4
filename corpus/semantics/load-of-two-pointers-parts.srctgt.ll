; expect: correct
; Parts of two pointers point to no object, whatever numbers the two sides give their locals.
define ptr @src(ptr %q, i8 %x) {
  %unused = alloca i8
  store i8 0, ptr %unused
  %buffer = alloca [8 x i64]
  store ptr %buffer, ptr %buffer
  %inside = getelementptr i8, ptr %buffer, i8 %x
  store ptr %q, ptr %inside, align 1
  %mixed = load ptr, ptr %buffer
  ret ptr %mixed
}

define ptr @tgt(ptr %q, i8 %x) {
  %buffer = alloca [8 x i64]
  store ptr %buffer, ptr %buffer
  %inside = getelementptr i8, ptr %buffer, i8 %x
  store ptr %q, ptr %inside, align 1
  %mixed = load ptr, ptr %buffer
  ret ptr %mixed
}
