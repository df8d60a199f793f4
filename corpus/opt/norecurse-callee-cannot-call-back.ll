; expect: correct
; A callee that is `norecurse` is in no cycle, so it does not call its caller.
; RUN: opt -passes='default<O2>' -S %s

@g0 = internal global i32 0, align 8

declare ptr @unknown0(ptr) norecurse

define ptr @h1() {
entry:
  %v1 = call ptr @unknown0(ptr captures(address_is_null) @g0)
  ret ptr %v1
}
