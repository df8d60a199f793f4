; expect: incorrect
; An argument may be poison in part.
define b32 @src(b32 %x) {
  ret b32 %x
}

define b32 @tgt(b32 %x) {
  %i = bitcast b32 %x to i32
  %r = bitcast i32 %i to b32
  ret b32 %r
}
