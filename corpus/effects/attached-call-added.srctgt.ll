; expect: incorrect
; The target retains the object once more.
; promise: bundle clang.arc.attachedcall
define ptr @src() {
  %o = call ptr @make()
  ret ptr %o
}

define ptr @tgt() {
  %o = call ptr @make() [ "clang.arc.attachedcall"(ptr @retain) ]
  ret ptr %o
}

declare ptr @make()
declare ptr @retain(ptr)
