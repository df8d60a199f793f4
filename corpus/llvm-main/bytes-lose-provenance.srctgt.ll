; expect: incorrect
; An integer has no provenance to hand on.
define b64 @src(ptr noundef %p) {
  %b = bitcast ptr %p to b64
  ret b64 %b
}

define b64 @tgt(ptr noundef %p) {
  %i = ptrtoint ptr %p to i64
  %b = bitcast i64 %i to b64
  ret b64 %b
}
