; expect: incorrect
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@global_smem = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

; Function Attrs: mustprogress nofree norecurse nounwind willreturn
define amdgpu_kernel void @transpose(ptr addrspace(1) inreg readonly captures(none) %0, ptr addrspace(1) inreg writeonly captures(none) %1, i32 inreg %2, ptr addrspace(1) inreg readnone captures(none) %3, ptr addrspace(1) inreg readnone captures(none) %4) local_unnamed_addr #0 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %7 = shl i32 %6, 6
  %8 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %9 = lshr i32 %8, 3
  %10 = and i32 %9, 31
  %11 = or disjoint i32 %10, 32
  %12 = or disjoint i32 %10, %7
  %13 = or disjoint i32 %11, %7
  %14 = mul i32 %2, %12
  %15 = mul i32 %13, %2
  %16 = sext i32 %14 to i64
  %17 = getelementptr half, ptr addrspace(1) %0, i64 %16
  %18 = sext i32 %15 to i64
  %19 = getelementptr half, ptr addrspace(1) %0, i64 %18
  %20 = shl nuw nsw i32 %8, 3
  %21 = and i32 %20, 56
  %22 = zext nneg i32 %21 to i64
  %23 = getelementptr half, ptr addrspace(1) %17, i64 %22
  %24 = getelementptr half, ptr addrspace(1) %19, i64 %22
  %25 = load <8 x half>, ptr addrspace(1) %23, align 16
  %26 = load <8 x half>, ptr addrspace(1) %24, align 16
  %27 = mul i32 %2, %10
  %28 = mul i32 %2, %11
  %29 = sext i32 %27 to i64
  %30 = getelementptr half, ptr addrspace(1) %1, i64 %29
  %31 = sext i32 %28 to i64
  %32 = getelementptr half, ptr addrspace(1) %1, i64 %31
  %33 = sext i32 %7 to i64
  %34 = getelementptr half, ptr addrspace(1) %30, i64 %33
  %35 = getelementptr half, ptr addrspace(1) %32, i64 %33
  %36 = getelementptr half, ptr addrspace(1) %34, i64 %22
  %37 = getelementptr half, ptr addrspace(1) %35, i64 %22
  %38 = and i32 %8, 24
  %39 = lshr i32 %8, 2
  %40 = and i32 %39, 40
  %41 = and i32 %8, 1
  %42 = shl nuw nsw i32 %41, 12
  %43 = and i32 %20, 16
  %44 = and i32 %8, 4
  %45 = and i32 %8, 64
  %46 = lshr exact i32 %45, 5
  %47 = or disjoint i32 %42, %43
  %48 = or disjoint i32 %44, %46
  %49 = or disjoint i32 %47, %48
  %50 = mul nuw nsw i32 %38, 68
  %51 = xor i32 %50, %40
  %52 = or disjoint i32 %49, %51
  %53 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %52
  %54 = shufflevector <8 x half> %25, <8 x half> poison, <1 x i32> zeroinitializer
  store <1 x half> %54, ptr addrspace(3) %53, align 2
  %55 = getelementptr inbounds nuw i8, ptr addrspace(3) %53, i32 2048
  %56 = shufflevector <8 x half> %25, <8 x half> poison, <1 x i32> <i32 1>
  store <1 x half> %56, ptr addrspace(3) %55, align 2
  %57 = xor i32 %52, 144
  %58 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %57
  %59 = shufflevector <8 x half> %25, <8 x half> poison, <1 x i32> <i32 2>
  store <1 x half> %59, ptr addrspace(3) %58, align 2
  %60 = getelementptr inbounds nuw i8, ptr addrspace(3) %58, i32 2048
  %61 = shufflevector <8 x half> %25, <8 x half> poison, <1 x i32> <i32 3>
  store <1 x half> %61, ptr addrspace(3) %60, align 2
  %62 = xor i32 %52, 260
  %63 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %62
  %64 = shufflevector <8 x half> %25, <8 x half> poison, <1 x i32> <i32 4>
  store <1 x half> %64, ptr addrspace(3) %63, align 2
  %65 = getelementptr inbounds nuw i8, ptr addrspace(3) %63, i32 2048
  %66 = shufflevector <8 x half> %25, <8 x half> poison, <1 x i32> <i32 5>
  store <1 x half> %66, ptr addrspace(3) %65, align 2
  %67 = xor i32 %52, 404
  %68 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %67
  %69 = shufflevector <8 x half> %25, <8 x half> poison, <1 x i32> <i32 6>
  store <1 x half> %69, ptr addrspace(3) %68, align 2
  %70 = getelementptr inbounds nuw i8, ptr addrspace(3) %68, i32 2048
  %71 = shufflevector <8 x half> %25, <8 x half> poison, <1 x i32> <i32 7>
  store <1 x half> %71, ptr addrspace(3) %70, align 2
  %72 = xor i32 %52, 64
  %73 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %72
  %74 = shufflevector <8 x half> %26, <8 x half> poison, <1 x i32> zeroinitializer
  store <1 x half> %74, ptr addrspace(3) %73, align 2
  %75 = getelementptr inbounds nuw i8, ptr addrspace(3) %73, i32 2048
  %76 = shufflevector <8 x half> %26, <8 x half> poison, <1 x i32> <i32 1>
  store <1 x half> %76, ptr addrspace(3) %75, align 2
  %77 = xor i32 %52, 208
  %78 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %77
  %79 = shufflevector <8 x half> %26, <8 x half> poison, <1 x i32> <i32 2>
  store <1 x half> %79, ptr addrspace(3) %78, align 2
  %80 = getelementptr inbounds nuw i8, ptr addrspace(3) %78, i32 2048
  %81 = shufflevector <8 x half> %26, <8 x half> poison, <1 x i32> <i32 3>
  store <1 x half> %81, ptr addrspace(3) %80, align 2
  %82 = xor i32 %52, 324
  %83 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %82
  %84 = shufflevector <8 x half> %26, <8 x half> poison, <1 x i32> <i32 4>
  store <1 x half> %84, ptr addrspace(3) %83, align 2
  %85 = getelementptr inbounds nuw i8, ptr addrspace(3) %83, i32 2048
  %86 = shufflevector <8 x half> %26, <8 x half> poison, <1 x i32> <i32 5>
  store <1 x half> %86, ptr addrspace(3) %85, align 2
  %87 = xor i32 %52, 468
  %88 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %87
  %89 = shufflevector <8 x half> %26, <8 x half> poison, <1 x i32> <i32 6>
  store <1 x half> %89, ptr addrspace(3) %88, align 2
  %90 = getelementptr inbounds nuw i8, ptr addrspace(3) %88, i32 2048
  %91 = shufflevector <8 x half> %26, <8 x half> poison, <1 x i32> <i32 7>
  store <1 x half> %91, ptr addrspace(3) %90, align 2
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %92 = shl nuw nsw i32 %8, 4
  %93 = and i32 %92, 96
  %94 = shl nuw nsw i32 %41, 1
  %95 = shl nuw nsw i32 %8, 8
  %96 = and i32 %95, 2048
  %97 = and i32 %8, 16
  %98 = icmp eq i32 %97, 0
  %99 = select i1 %98, i32 0, i32 144
  %100 = and i32 %8, 32
  %101 = icmp eq i32 %100, 0
  %102 = select i1 %101, i32 0, i32 260
  %103 = shl nuw nsw i32 %45, 6
  %104 = and i32 %9, 16
  %105 = or disjoint i32 %94, %96
  %106 = or disjoint i32 %102, %103
  %107 = or disjoint i32 %106, %105
  %108 = or disjoint i32 %99, %93
  %109 = xor i32 %108, %104
  %110 = or disjoint i32 %107, %109
  %111 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %110
  %112 = load <1 x half>, ptr addrspace(3) %111, align 2
  %113 = getelementptr inbounds nuw i8, ptr addrspace(3) %111, i32 8
  %114 = load <1 x half>, ptr addrspace(3) %113, align 2
  %115 = shufflevector <1 x half> %114, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %116 = xor i32 %110, 544
  %117 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %116
  %118 = load <1 x half>, ptr addrspace(3) %117, align 2
  %119 = getelementptr inbounds nuw i8, ptr addrspace(3) %117, i32 8
  %120 = load <1 x half>, ptr addrspace(3) %119, align 2
  %121 = shufflevector <1 x half> %120, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %122 = xor i32 %110, 1088
  %123 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %122
  %124 = load <1 x half>, ptr addrspace(3) %123, align 2
  %125 = shufflevector <1 x half> %124, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %126 = getelementptr inbounds nuw i8, ptr addrspace(3) %123, i32 8
  %127 = load <1 x half>, ptr addrspace(3) %126, align 2
  %128 = shufflevector <1 x half> %127, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %129 = xor i32 %110, 1632
  %130 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %129
  %131 = load <1 x half>, ptr addrspace(3) %130, align 2
  %132 = shufflevector <1 x half> %131, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %133 = getelementptr inbounds nuw i8, ptr addrspace(3) %130, i32 8
  %134 = load <1 x half>, ptr addrspace(3) %133, align 2
  %135 = shufflevector <1 x half> %134, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %136 = xor i32 %110, 4
  %137 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %136
  %138 = load <1 x half>, ptr addrspace(3) %137, align 2
  %139 = getelementptr inbounds nuw i8, ptr addrspace(3) %137, i32 8
  %140 = load <1 x half>, ptr addrspace(3) %139, align 2
  %141 = shufflevector <1 x half> %140, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %142 = xor i32 %110, 548
  %143 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %142
  %144 = load <1 x half>, ptr addrspace(3) %143, align 2
  %145 = getelementptr inbounds nuw i8, ptr addrspace(3) %143, i32 8
  %146 = load <1 x half>, ptr addrspace(3) %145, align 2
  %147 = shufflevector <1 x half> %146, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %148 = xor i32 %110, 1092
  %149 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %148
  %150 = load <1 x half>, ptr addrspace(3) %149, align 2
  %151 = shufflevector <1 x half> %150, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %152 = getelementptr inbounds nuw i8, ptr addrspace(3) %149, i32 8
  %153 = load <1 x half>, ptr addrspace(3) %152, align 2
  %154 = shufflevector <1 x half> %153, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %155 = xor i32 %110, 1636
  %156 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %155
  %157 = load <1 x half>, ptr addrspace(3) %156, align 2
  %158 = shufflevector <1 x half> %157, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %159 = getelementptr inbounds nuw i8, ptr addrspace(3) %156, i32 8
  %160 = load <1 x half>, ptr addrspace(3) %159, align 2
  %161 = shufflevector <1 x half> %160, <1 x half> poison, <8 x i32> <i32 0, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %162 = shufflevector <1 x half> %112, <1 x half> %118, <8 x i32> <i32 0, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %163 = shufflevector <8 x half> %162, <8 x half> %125, <8 x i32> <i32 0, i32 1, i32 8, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %164 = shufflevector <8 x half> %163, <8 x half> %132, <8 x i32> <i32 0, i32 1, i32 2, i32 8, i32 poison, i32 poison, i32 poison, i32 poison>
  %165 = shufflevector <8 x half> %164, <8 x half> %115, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 8, i32 poison, i32 poison, i32 poison>
  %166 = shufflevector <8 x half> %165, <8 x half> %121, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 8, i32 poison, i32 poison>
  %167 = shufflevector <8 x half> %166, <8 x half> %128, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 8, i32 poison>
  %168 = shufflevector <8 x half> %167, <8 x half> %135, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 8>
  store <8 x half> %168, ptr addrspace(1) %36, align 16
  %169 = shufflevector <1 x half> %138, <1 x half> %144, <8 x i32> <i32 0, i32 1, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %170 = shufflevector <8 x half> %169, <8 x half> %151, <8 x i32> <i32 0, i32 1, i32 8, i32 poison, i32 poison, i32 poison, i32 poison, i32 poison>
  %171 = shufflevector <8 x half> %170, <8 x half> %158, <8 x i32> <i32 0, i32 1, i32 2, i32 8, i32 poison, i32 poison, i32 poison, i32 poison>
  %172 = shufflevector <8 x half> %171, <8 x half> %141, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 8, i32 poison, i32 poison, i32 poison>
  %173 = shufflevector <8 x half> %172, <8 x half> %147, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 8, i32 poison, i32 poison>
  %174 = shufflevector <8 x half> %173, <8 x half> %154, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 8, i32 poison>
  %175 = shufflevector <8 x half> %174, <8 x half> %161, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 8>
  store <8 x half> %175, ptr addrspace(1) %37, align 16
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #2

attributes #0 = { mustprogress nofree norecurse nounwind willreturn "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="0, 0" "denormal-fp-math-f32"="ieee" "target-cpu"="gfx942" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) "target-cpu"="gfx942" }
attributes #2 = { convergent nocallback nofree nounwind willreturn "target-cpu"="gfx942" }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
