; expect: correct
; The wrapper promises for the unknown function that it calls.
define void @src() {
  call void @wrap()
  ret void
}

define void @tgt() {
  ret void
}

define void @wrap() nounwind willreturn memory(read) {
  call void @g()
  ret void
}

declare void @g()
