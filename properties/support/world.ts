// A module with something of every kind, and pieces of code, for the tables of guards.
import { pairsAmong } from './pairs.ts';

export const pairOf = pairsAmong(`
target datalayout = "p3:32:32-p5:32:32-p8:128:128"
@variable = global i64 0
@pair = global [2 x i64] zeroinitializer
@table = global [512 x i64] zeroinitializer
@private = internal global i64 0
@text = constant [3 x i8] c"%s\\00"
@type = unnamed_addr constant i8 0
@ranged = external global i8, align 16, !absolute_symbol !{i64 1, i64 64}
declare void @other()
declare void @returns() nounwind willreturn
declare !callback !{!{i64 0, i64 1, i1 false}} void @broker(ptr, ptr)
declare void @unknown(ptr)
declare void @narrow(ptr) memory(argmem: readwrite)
declare i8 @mayExit(i8) memory(none) nounwind
declare void @alike(ptr)
declare i32 @rename(ptr, ptr)
declare ptr @source()
declare void @writer(i8) memory(write)
declare i8 @mayUnwind(i8) memory(none) willreturn
declare i8 @peeks(ptr, i8) memory(argmem: read) nounwind willreturn
declare void @pokes(ptr) memory(argmem: write) nounwind willreturn
declare noalias ptr @pureAllocator() memory(none) nounwind willreturn
declare i32 @personality(...)
declare void @exit(i32) noreturn nounwind
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare void @free(ptr)
declare void @dispose(ptr allocptr) allockind("free") nofree
declare ptr @_ZnwmSt11align_val_t(i64, i64)
declare ptr @allocateAligned(i64 allocalign, i64) allockind("alloc,uninitialized,aligned") allocsize(1)
declare float @fminf(float, float) memory(none) nounwind willreturn
declare i64 @strlen(ptr)
declare ptr @strcpy(ptr, ptr)
declare ptr @memchr(ptr, i32, i64)
declare i32 @memcmp(ptr, ptr, i64)
declare i32 @sprintf(ptr, ptr, ...)
declare i32 @fputc(i32, ptr)
declare i64 @fwrite(ptr, i64, i64, ptr)
declare i32 @getchar()
declare i32 @access(ptr, i32)
define void @nothing() { ret void }
define void @exits() { call void @exit(i32 0)  unreachable }
define void @recurses() { call void @recurses()  ret void }
define i8 @one(i8 %x) { ret i8 1 }
define i8 @poisoned(i8 %x) { ret i8 poison }
define float @zero(float %x) { ret float 0.0 }
define void @takes(ptr %p) { ret void }
define void @takesCopy(ptr byval(i8) %p) { ret void }
define void @takesAlignedCopy(ptr byval(i8) align 8 %p) { ret void }
define i8 @readsAlignedCopy(ptr byval(i8) align 8 %p) { %v = load i8, ptr %p, align 8  ret i8 %v }
define void @throws() personality ptr @personality { resume { ptr, i32 } zeroinitializer }
define void @writesCopy(ptr byval(i8) %p) { store i8 0, ptr %p  ret void }
define void @writesVolatile(ptr %p) { store volatile i8 0, ptr %p  ret void }
define void @handsOn(ptr %p) { call void @unknown(ptr %p)  ret void }
define void @callsOther(ptr %p) { store i8 0, ptr %p  call void @other()  ret void }
define void @writesBoth(ptr %p, ptr %q) { store i8 0, ptr %p  store i8 1, ptr %q  ret void }
define ptr @allocates() allockind("alloc,uninitialized") { ret ptr null }
define void @writesWild(ptr %p, i64 %x) { store i8 0, ptr %p  %q = inttoptr i64 %x to ptr  store i8 1, ptr %q  ret void }
define void @lends(ptr noalias %a, ptr noalias %b, ptr noalias %c, ptr noalias %d, ptr noalias %e, ptr noalias %f) {
  call void @lends(ptr %a, ptr %b, ptr %c, ptr %d, ptr %e, ptr %f)  store i8 0, ptr %a  ret void
}
define void @writesVariable(ptr %p) { store i8 0, ptr @variable  ret void }
define void @traps() { call void @llvm.trap()  unreachable }
define void @takesWideCopy(ptr byval(i64) %p) { ret void }
define void @writesThrough(ptr %p) { %q = load ptr, ptr %p  store i8 0, ptr %q  ret void }
define void @handsOnOther(ptr noalias %p, ptr %q) { store i8 0, ptr %p  call void @narrow(ptr %q)  ret void }
define void @sharesFirst(ptr noalias %p, ptr %q) { call void @narrow(ptr %p)  call void @writesBoth(ptr %p, ptr %q)  ret void }
define void @sharesOnce(ptr noalias %p) { store i8 0, ptr %p  call void @narrow(ptr %p)  call void @narrow(ptr @variable)  ret void }
define i8 @readsBack(ptr writeonly %p, ptr %q) { store i8 0, ptr %q  %v = load i8, ptr %p  ret i8 %v }
define void @reads(ptr %p) { %v = load i8, ptr %p  ret void }
define void @walks(...) { %list = alloca [32 x i8], align 8  call void @llvm.va_start.p0(ptr %list)  ret void }
`);

export const LOCAL = '%a = alloca i64, align 8; store i64 0, ptr %a; %odd = getelementptr i8, ptr %a, i64 1';
export const HEAP = '%h = call ptr @malloc(i64 1); %got = icmp ne ptr %h, null; call void @llvm.assume(i1 %got)';
/** A pointer to `@variable` that has lost its provenance. */
export const WILD = '%address = ptrtoint ptr @variable to i64; %w = inttoptr i64 %address to ptr';
export const OTHER = 'call void @other()';
export const UNWINDING = 'void() personality ptr @personality';

export const repeated = (count: number, body: string): string =>
  `entry:; br label %loop; loop:; %i = phi i32 [0, %entry], [%next, %loop]; ${body}; %next = add i32 %i, 1; ` +
  `%more = icmp ult i32 %next, ${count}; br i1 %more, label %loop, label %out; out:`;

export const catching = (clause: string): string =>
  `invoke void @other() to label %ok unwind label %pad; pad:; %e = landingpad { ptr, i32 } ${clause}; ret void; ok:`;
