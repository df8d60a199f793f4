; expect: unproved
; The result tells of the address, in a way that is not followed.
define i8 @src(ptr %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %same, label %end
same:
  ret i8 1
end:
  ret i8 0
}

define i8 @tgt(ptr captures(none) %p, ptr %q) {
  %c = icmp eq ptr %p, %q
  br i1 %c, label %same, label %end
same:
  ret i8 1
end:
  ret i8 0
}
