@flag = global i8 1

define void @start() {
  store atomic i8 1, ptr @flag seq_cst, align 1
  ret void
}
