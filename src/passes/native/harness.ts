// The harness, as IR: it reads a script, performs it, and writes it back. compare/native/script.ts has the format.
import { EXCHANGE, FILLER } from '../../compare/native/memory-map.ts';
import { Block, Ending, ENTRY_BYTES, MOST_ENTRIES, RETURN, Step } from '../../compare/native/script.ts';
import { ATOMICS } from './harness-atomics.ts';
import { LIBRARY } from './harness-library.ts';
import { MATH, MATH_DECLARES } from './harness-math.ts';
import { SOFT_FLOAT } from './harness-soft-float.ts';
import { Exit, systemPart } from './harness-system.ts';
import { registerPart } from './harness-registers.ts';
import type { Target } from './targets.ts';

/** The linker sends the calls of each routine that nothing defines to one of so many functions. */
export const MOST_MISSING = 64;
export const missingRoutine = (number: number): string => `refute.missing.${number}`;

/** A loop over the steps of the current block. `body` has `%step` and `%kind`, and ends by going to `%next`. */
const eachStep = (body: string): string => `
  %header = load ptr, ptr @header
  %end = load ptr, ptr @nextHeader
  br label %test
test:
  %previous = phi ptr [ %header, %entry ], [ %step, %next ]
  %step = getelementptr %Entry, ptr %previous, i64 1
  %isOver = icmp eq ptr %step, %end
  br i1 %isOver, label %done, label %body
body:
  %kind = load i32, ptr %step
  %placeAt = getelementptr %Entry, ptr %step, i64 0, i32 2
  %valueAt = getelementptr %Entry, ptr %step, i64 0, i32 3
  %place = load i64, ptr %placeAt
  %value = load i64, ptr %valueAt
  %address = inttoptr i64 %place to ptr
${body}
next:
  br label %test
done:`;

/** Goes through the words of each range. `body` has `%word`, and ends by going to `%nextWord`. */
const eachWord = (body: string): string => `
  br label %words
words:
  %at = phi i64 [ %place, %range ], [ %after, %nextWord ]
  %word = inttoptr i64 %at to ptr
${body}
nextWord:
  %after = add i64 %at, 8
  %hasMore = icmp ult i64 %after, %value
  br i1 %hasMore, label %words, label %next`;

const SCRIPT = `
%Entry = type { i32, i32, i64, i64, i64 }
%Header = type { i32, i32, i32, i32, i32, i32, i64 }
%Function = type { ptr, ptr }

@refute.functions = external dso_local constant [0 x %Function]
@script = internal global [${MOST_ENTRIES} x %Entry] zeroinitializer
@refute.exchange = global [${EXCHANGE.size} x i8] zeroinitializer, section ".refute.exchange"
@scriptBytes = internal global i64 0
@header = internal global ptr @script
@nextHeader = internal global ptr @script
@time = internal global i32 0
@isInCode = internal global i1 false

define internal void @end(i32 %ending, i64 %detail) {
  %header = load ptr, ptr @header
  %endingAt = getelementptr %Header, ptr %header, i64 0, i32 4
  %timeAt = getelementptr %Header, ptr %header, i64 0, i32 5
  %detailAt = getelementptr %Header, ptr %header, i64 0, i32 6
  %time = load i32, ptr @time
  store i32 %ending, ptr %endingAt
  store i32 %time, ptr %timeAt
  store i64 %detail, ptr %detailAt
  ret void
}

@hasDiffered = internal global i1 false

; The steps of the present time.
define internal void @perform(i64 %event) {
entry:
  %now = load i32, ptr @time${eachStep(`
  %timeAt = getelementptr %Entry, ptr %step, i64 0, i32 1
  %time = load i32, ptr %timeAt
  %isDue = icmp eq i32 %time, %now
  br i1 %isDue, label %due, label %next
due:
  %isPoke = icmp eq i32 %kind, ${Step.poke}
  br i1 %isPoke, label %poke, label %other
poke:
  store volatile i64 %value, ptr %address
  br label %next
other:
  switch i32 %kind, label %peek [ i32 ${Step.event}, label %isEvent  i32 ${Step.peekThrough}, label %through  i32 ${Step.range}, label %next  i32 ${Step.exit}, label %exits ]
exits:
  %hasDiffered = load i1, ptr @hasDiffered
  %ending = select i1 %hasDiffered, i32 ${Ending.differed}, i32 ${Ending.agreed}
  call void @abandon(i32 %ending, i64 0)
  unreachable
isEvent:
  store i64 %event, ptr %valueAt
  %isExpected = icmp eq i64 %event, %value
  br i1 %isExpected, label %next, label %diverged
diverged:
  call void @abandon(i32 ${Ending.diverged}, i64 0)
  unreachable
through:
  %pointerPlace = lshr i64 %place, 32
  %pointerAt = inttoptr i64 %pointerPlace to ptr
  %pointer = load volatile ptr, ptr %pointerAt
  %offset = trunc i64 %place to i32
  %behind = getelementptr i8, ptr %pointer, i32 %offset
  br label %peek
peek:
  %from = phi ptr [ %address, %other ], [ %behind, %through ]
  %seen = load volatile i64, ptr %from
  %maskAt = getelementptr %Entry, ptr %step, i64 0, i32 4
  %mask = load i64, ptr %maskAt
  %changed = xor i64 %seen, %value
  %wrong = and i64 %changed, %mask
  store i64 %seen, ptr %valueAt
  store i64 %wrong, ptr %maskAt
  %isRight = icmp eq i64 %wrong, 0
  br i1 %isRight, label %next, label %differs
differs:
  store i1 true, ptr @hasDiffered
  br label %next`)}
  ret void
}

; The code has called a stub, or has returned.
define void @refute.arrive(i64 %event) {
  store volatile i1 false, ptr @isInCode
  %before = load i32, ptr @time
  %now = add i32 %before, 1
  store i32 %now, ptr @time
  call void @perform(i64 %event)
  store volatile i1 true, ptr @isInCode
  ret void
}

define internal void @takeBackPokes() {
entry:${eachStep(`
  %isPoke = icmp eq i32 %kind, ${Step.poke}
  br i1 %isPoke, label %poke, label %next
poke:
  store volatile i64 ${FILLER}, ptr %address
  br label %next`)}
  ret void
}

; Gives up the trial, and goes on with the next block on a fresh stack.
define internal void @abandon(i32 %ending, i64 %detail) noreturn {
  store volatile i1 false, ptr @isInCode
  call void @end(i32 %ending, i64 %detail)
  call void @takeBackPokes()
  call void @refute.restart()
  unreachable
}

define internal void @runTrial(ptr %header) {
  %positionAt = getelementptr %Header, ptr %header, i64 0, i32 2
  %position = load i32, ptr %positionAt
  %callerAt = getelementptr %Function, ptr @refute.functions, i32 %position, i32 0
  %codeAt = getelementptr %Function, ptr @refute.functions, i32 %position, i32 1
  %caller = load ptr, ptr %callerAt
  %code = load ptr, ptr %codeAt
  call void @aimAt(ptr %code)
  store i32 0, ptr @time
  store i1 false, ptr @hasDiffered
  call void @perform(i64 0)
  store volatile i1 true, ptr @isInCode
  call void %caller()
  call void @refute.arrive(i64 ${RETURN})
  store volatile i1 false, ptr @isInCode
  %register = call i64 @firstChangedRegister()
  %hasDiffered = load i1, ptr @hasDiffered
  %preserved = load i64, ptr @refute.preserved
  %isClobbered = icmp ult i64 %register, %preserved
  %asScripted = select i1 %hasDiffered, i32 ${Ending.differed}, i32 ${Ending.agreed}
  %ending = select i1 %isClobbered, i32 ${Ending.clobbered}, i32 %asScripted
  call void @end(i32 %ending, i64 %register)
  call void @takeBackPokes()
  ret void
}

define internal void @sweep() {
entry:
  call void @end(i32 ${Ending.agreed}, i64 0)${eachStep(`
  br label %range
range:${eachWord(`
  %seen = load volatile i64, ptr %word
  %isClean = icmp eq i64 %seen, ${FILLER}
  br i1 %isClean, label %nextWord, label %dirty
dirty:
  call void @end(i32 ${Ending.strayed}, i64 %at)
  store volatile i64 ${FILLER}, ptr %word
  br label %nextWord`)}`)}
  ret void
}

define internal void @mapRanges() {
entry:${eachStep(`
  %size = sub i64 %value, %place
  call void @map(i64 %place, i64 %size)
  br label %range
range:${eachWord(`
  store volatile i64 ${FILLER}, ptr %word
  br label %nextWord`)}`)}
  ret void
}

define internal ptr @advance() {
  %header = load ptr, ptr @nextHeader
  %lengthAt = getelementptr %Header, ptr %header, i64 0, i32 1
  %length = load i32, ptr %lengthAt
  %count = add i32 %length, 1
  %next = getelementptr %Entry, ptr %header, i32 %count
  store volatile ptr %header, ptr @header
  store ptr %next, ptr @nextHeader
  ret ptr %header
}

define internal void @setUp(ptr %header) {
  %limitAt = getelementptr %Header, ptr %header, i64 0, i32 6
  %microseconds = load i64, ptr %limitAt
  call void @mapRanges()
  call void @lockDown(i64 %microseconds)
  ret void
}

define void @refute.main() {
entry:
  %known = load i64, ptr @scriptBytes
  %isFirst = icmp eq i64 %known, 0
  br i1 %isFirst, label %read, label %blocks
read:
  %bytes = call i64 @readAll(ptr @script, i64 ${MOST_ENTRIES * ENTRY_BYTES})
  store i64 %bytes, ptr @scriptBytes
  br label %blocks
blocks:
  %header = call ptr @advance()
  %kind = load i32, ptr %header
  %isTrial = icmp eq i32 %kind, ${Block.trial}
  br i1 %isTrial, label %trial, label %other
trial:
  call void @runTrial(ptr %header)
  br label %blocks
other:
  switch i32 %kind, label %finish [ i32 ${Block.setup}, label %setup  i32 ${Block.sweep}, label %sweep ]
setup:
  call void @setUp(ptr %header)
  br label %blocks
sweep:
  call void @sweep()
  br label %blocks
finish:
  call void @finish()
  unreachable
}

@isFinishing = internal global i1 false

define internal void @finish() noreturn {
  store volatile i1 true, ptr @isFinishing
  %bytes = load i64, ptr @scriptBytes
  call void @writeAll(ptr @script, i64 %bytes)
  call void @exit(i64 0)
  unreachable
}

; The time is up. Outside the code, the block is left for another process.
define internal void @onTimer() noreturn {
entry:
  %isFinishing = load volatile i1, ptr @isFinishing
  br i1 %isFinishing, label %late, label %early
late:
  call void @exit(i64 ${Exit.interrupted})
  unreachable
early:
  %isInCode = load volatile i1, ptr @isInCode
  br i1 %isInCode, label %hangs, label %finish
hangs:
  call void @end(i32 ${Ending.outOfTime}, i64 0)
  br label %finish
finish:
  call void @finish()
  unreachable
}

define internal void @onFault(i32 %ending, i64 %detail) noreturn {
  %isInCode = load volatile i1, ptr @isInCode
  %blamed = select i1 %isInCode, i32 %ending, i32 ${Ending.lost}
  call void @abandon(i32 %blamed, i64 %detail)
  unreachable
}
`;

function missingRoutines(): string {
  const define = (_: unknown, number: number): string => `
define void @${missingRoutine(number)}() {
  call void @abandon(i32 ${Ending.missingRoutine}, i64 ${number})
  unreachable
}`;
  return Array.from({ length: MOST_MISSING }, define).join('\n');
}

export function harnessFor(target: Target): string {
  return [
    SCRIPT,
    registerPart(target),
    systemPart(target),
    LIBRARY,
    ...SOFT_FLOAT.values(),
    MATH_DECLARES,
    ...[...MATH.values()].map(({ definition }) => definition),
    ...ATOMICS.values(),
    missingRoutines(),
  ].join('\n');
}
