; expect: unproved
; By llc's list of features, a negative offset from an SGPR may fault on gfx9.
; reason: a negative scratch offset
define i32 @f(i32 %x) {
  ret i32 %x
}
