; Typed pointers, constant expressions and attributes as LLVM 13 and 14 write them.
%node = type { i32, %node*, void (i8*, ...)* }

@table = constant { [2 x i8*] } zeroinitializer
@head = addrspace(1) global %node zeroinitializer
@slot = global i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1)

declare void @llvm.memcpy.p0i8.p0i8.i64(i8* nocapture writeonly, i8* nocapture readonly, i64, i1 immarg) argmemonly
declare i32 @other(i64)

define i32 @f(%node* nocapture readonly %n, <2 x i32*> %pair) {
  %copy = alloca %node
  %1 = bitcast %node* %copy to i8*
  %2 = bitcast %node* %n to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %1, i8* %2, i64 24, i1 false)
  %field = getelementptr inbounds %node, %node* %copy, i64 0, i32 2
  %callback = load void (i8*, ...)*, void (i8*, ...)** %field
  call void (i8*, ...) %callback(i8* null, i32 1)
  %next = getelementptr i32, <2 x i32*> %pair, i64 1
  %r = call i32 bitcast (i32 (i64)* @other to i32 (i32)*)(i32 select (i1 icmp ult (%node addrspace(1)* @head, %node addrspace(1)* inttoptr (i64 64 to %node addrspace(1)*)), i32 1, i32 2))
  ret i32 %r
}
