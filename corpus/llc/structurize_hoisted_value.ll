; expect: incorrect
; After StructurizeCFG hoists the trunc, lanes that reach the default from a value above 1 get %z.
; RUN: llc -mtriple=amdgcn -mcpu=gfx1030 -O0 %s -o -

define i32 @structurize_hoisted_value(i64 %x, i32 %y, i32 %z) {
  switch i32 %y, label %default [ i32 0, label %zero
                                  i32 1, label %one ]
default:
  %t = trunc i64 %x to i32
  ret i32 %t
zero:
  br label %join
one:
  br label %join
join:
  ret i32 %z
}
