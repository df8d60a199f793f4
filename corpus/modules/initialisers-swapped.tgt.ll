@first = private constant i16 4
@second = private constant i16 3

define void @f() {
  %a = load i16, ptr @first
  %b = load i16, ptr @second
  ret void
}
