; expect: incorrect
; Two copies no longer link.
$f = comdat any
define linkonce_odr i32 @f() comdat {
  ret i32 0
}
