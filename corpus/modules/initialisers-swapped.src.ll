; expect: unproved
; Both variables keep their names and get other initialisers.
@first = private constant i16 3
@second = private constant i16 4

define void @f() {
  %a = load i16, ptr @first
  %b = load i16, ptr @second
  ret void
}
