@table = constant [1 x ptr] [ptr @g]
define internal i32 @g(i32 %x) {
  ret i32 0
}
