; expect: correct
; The bundle stands for the second call.
; promise: bundle clang.arc.attachedcall
define ptr @src() {
  %o = call ptr @make() [ "clang.arc.attachedcall"(ptr @retain) ]
  ret ptr %o
}

define ptr @tgt() {
  %o = call ptr @make()
  call ptr @retain(ptr %o)
  ret ptr %o
}

declare ptr @make()
declare ptr @retain(ptr)
