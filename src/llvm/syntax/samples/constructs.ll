; One use of each construct that the parser reads, in the text of LLVM 22.
source_filename = "x.c"
target datalayout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm ".globl x"
%pair = type { i32, %"odd name" }
%"odd name" = type <{ i8, [2 x <2 x float>] }>
%0 = type opaque
$group = comdat largest
$f = comdat any
@0 = private unnamed_addr constant [6 x i8] c"h\C3\A9\22\\\00", align 1
@"é" = dso_local thread_local(initialexec) global i32 u0xFF, section ".data.x", comdat($group), align 4, !note !1
@group = global %pair { i32 -1, %"odd name" <{ i8 1, [2 x <2 x float>] [<2 x float> <float 1.5, float 0x7FF4000000000000>, <2 x float> zeroinitializer] }> }
@floats = global { half, bfloat, double, x86_fp80, fp128, ppc_fp128, float } { half 0xH3C00, bfloat 0xR3F80, double -0.0, x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000003FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000000, float 0x36A0000000000000 }
@far = external addrspace(1) externally_initialized global [0 x i8]
@weak = extern_weak global %0
@address = global i64 add (i64 ptrtoint (ptr getelementptr inbounds inrange(-4, 4) (%pair, ptr @group, i32 0, i32 1) to i64), i64 3)
@label = global ptr blockaddress(@jumps, %2)
@other = hidden alias i32, getelementptr (i8, ptr @group, i64 1)
@chosen = ifunc void (), ptr @resolver
declare i32 @printf(ptr noundef captures(none), ...) #0
declare i32 @personality(...)
declare void @may_throw()
define ptr @resolver() { ret ptr @may_throw }
define internal fastcc noundef range(i32 0, 10) i32 @f(ptr byval(%pair) align 8 %p, i32, <4 x i32> %v, float nofpclass(nan inf) %"x y") unnamed_addr #1 section ".text.f" comdat align 16 {
  %slot = alloca %pair, i32 %0, align 8
  load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4, !range !0
  store atomic i32 %2, ptr %slot release, align 4
  fence seq_cst
  %old = cmpxchg weak volatile ptr %p, i32 1, i32 2 acq_rel monotonic, align 4
  %won = extractvalue { i32, i1 } %old, 1
  %sum = atomicrmw fadd ptr %p, float %"x y" monotonic
  %lanes = shufflevector <4 x i32> %v, <4 x i32> splat (i32 7), <2 x i32> <i32 poison, i32 5>
  %many = getelementptr nusw nuw i32, ptr %p, <2 x i32> %lanes
  %neg = fneg fast float %sum
  %less = fcmp nnan olt float %neg, 0x3FB99999A0000000
  %n = tail call i32 (ptr, ...) @printf(ptr nonnull @0, i32 %0) #2 [ "deopt"(i32 1) ]
  call void asm sideeffect "nop; @x", "~{memory}"()
  %max = call i32 @llvm.umax(i32 %n, i32 1)
  %wide = call i64 @llvm.umax(i64 2, i64 1)
  switch i32 %max, label %3 [ i32 0, label %"the end"
                              i32 1, label %"the end" ]
3:
  br i1 %won, label %3, label %"the end", !llvm.loop !2
"the end":
  %r = phi i32 [ 0, %1 ], [ 0, %1 ], [ %max, %3 ]
  ret i32 %r
}
define void @jumps(ptr %to) {
  callbr void asm "", "!i"() to label %1 [label %2]
1:
  indirectbr ptr %to, [label %2]
2:
  unreachable
}
define void @unwinds() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @0 filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
done:
  ret void
}
define void @funclets() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %1
1:
  %2 = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %3 = catchpad within %2 [ptr null, i32 64]
  call void @may_throw() [ "funclet"(token %3) ]
  catchret from %3 to label %done
cleanup:
  %4 = cleanuppad within none []
  cleanupret from %4 unwind to caller
done:
  ret void
}
attributes #0 = { nofree memory(read, argmem: readwrite) "key"="a \22value\22" }
attributes #1 = { nounwind alignstack=16 uwtable(sync) vscale_range(1,16) "frame-pointer"="all" "no-value" }
attributes #2 = { cold }
!llvm.ident = !{!1}
!0 = !{i32 0, i32 5}
!1 = !{!"text"}
!2 = distinct !{!2, !{!"llvm.loop.mustprogress"}}
