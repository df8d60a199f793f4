; expect: correct
target datalayout = "E"

define i8 @src() {
  %v = bitcast b16 258 to <2 x b8>
  %b = extractelement <2 x b8> %v, i32 0
  %r = bitcast b8 %b to i8
  ret i8 %r
}

define i8 @tgt() {
  ret i8 1
}
