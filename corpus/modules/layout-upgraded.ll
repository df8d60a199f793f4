; expect: correct
; opt reads the module with the present layout of its triple.
; RUN: opt -passes='instcombine' -S %s
target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
define ptr @f(ptr %p) {
  %q = getelementptr {i32, i128}, ptr %p, i64 0, i32 1
  ret ptr %q
}
