; expect: correct
; The callee builds in the result what it built in a temporary. It could rely neither on that one's contents nor on its address.
define void @src(ptr noalias writeonly captures(none) writable dead_on_unwind sret(i64) align 8 %result, i1 noundef %wanted) {
  %temporary = alloca i64
  %spare = alloca i64
  %slot = select i1 %wanted, ptr %temporary, ptr %spare
  call void @make(ptr sret(i64) %slot)
  %v = load i64, ptr %temporary
  store i64 %v, ptr %result
  ret void
}

define void @tgt(ptr noalias writeonly captures(none) writable dead_on_unwind sret(i64) align 8 %result, i1 noundef %wanted) {
  %spare = alloca i64
  %slot = select i1 %wanted, ptr %result, ptr %spare
  call void @make(ptr sret(i64) %slot)
  %v = freeze i64 poison
  %rest = select i1 %wanted, ptr %spare, ptr %result
  store i64 %v, ptr %rest
  ret void
}

declare void @make(ptr sret(i64))
