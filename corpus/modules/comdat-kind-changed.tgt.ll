$f = comdat nodeduplicate
define linkonce_odr i32 @f() comdat {
  ret i32 0
}
