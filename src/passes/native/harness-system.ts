// The part of the harness that speaks to Linux: input and output, memory, signals, the timer, and the filter that ends all that.
import { Ending } from '../../compare/native/script.ts';
import type { SystemCall, Target } from './targets.ts';

/** The exit codes of the harness, besides 0. */
export const Exit = { cannotMap: 101, cannotCatch: 102, cannotConfine: 103, cannotWrite: 104, interrupted: 105 } as const;

const Signal = { illegal: 4, trap: 5, bus: 7, arithmetic: 8, segment: 11, timer: 27 };
/** With information, on the other stack, not blocked in the handler, and with the restorer that x86 asks for. */
const HANDLER_FLAGS = 0x4 | 0x0800_0000 | 0x4000_0000 | 0x0400_0000;
const SIGNAL_STACK_BYTES = 1 << 17;
const [READ_AND_WRITE, PRIVATE_AND_ANONYMOUS] = [3, 0x22];
const PROCESSOR_TIME = 2;
const [NO_NEW_PRIVILEGES, SET_SECCOMP, BY_FILTER] = [38, 22, 2];
const ALLOWED: readonly SystemCall[] = ['read', 'write', 'exit'];

function systemCall({ systemCalls }: Target, name: SystemCall, ...given: (string | number)[]): string {
  const { instruction, registers, clobbers, numbers } = systemCalls;
  const [result, ...inputs] = registers.map((register) => `{${register}}`);
  const constraints = [`=${result}`, ...inputs, ...[...clobbers, 'memory'].map((register) => `~{${register}}`)];
  const values = [numbers[name], ...given, 0, 0, 0, 0, 0, 0].slice(0, inputs.length).map((value) => `i64 ${value}`);
  return `call i64 asm sideeffect "${instruction}", "${constraints}"(${values.join(', ')})`;
}

const addressOf = (name: string): string => `ptrtoint (ptr @${name} to i64)`;

/** A program for seccomp. It kills the process at any other call, and at one by another architecture's numbers. */
function filterFor(target: Target, audit: number): string[] {
  const [load, jumpIfEqual, give] = [0x20, 0x15, 0x06];
  const [number, architecture, kill, allow] = [0, 4, 0x8000_0000, 0x7fff_0000];
  const instructions = [
    [load, 0, 0, architecture],
    [jumpIfEqual, 0, ALLOWED.length + 1, audit],
    [load, 0, 0, number],
    ...ALLOWED.map((name, index) => [jumpIfEqual, ALLOWED.length - index, 0, target.systemCalls.numbers[name]]),
    [give, 0, 0, kill],
    [give, 0, 0, allow],
  ];
  return instructions.map(
    ([code, yes, no, value]) => `{ i16, i8, i8, i32 } { i16 ${code}, i8 ${yes}, i8 ${no}, i32 ${value | 0} }`,
  );
}

/** Where the filter is refused, no code runs. */
function confinement(target: Target): string {
  if (!target.host) return 'define internal void @confine() {\n  ret void\n}';
  const filter = filterFor(target, target.host.audit);
  return `
@filter = internal constant [${filter.length} x { i16, i8, i8, i32 }] [${filter.join(', ')}]
@program = internal constant { i16, ptr } { i16 ${filter.length}, ptr @filter }

define internal void @confine() {
  %first = ${systemCall(target, 'prctl', NO_NEW_PRIVILEGES, 1)}
  %second = ${systemCall(target, 'prctl', SET_SECCOMP, BY_FILTER, addressOf('program'))}
  call void @require(i64 %second, i64 0, i64 ${Exit.cannotConfine})
  ret void
}`;
}

function transfer(target: Target, name: 'read' | 'write'): string {
  return `
entry:
  %start = ptrtoint ptr %buffer to i64
  br label %more
more:
  %done = phi i64 [ 0, %entry ], [ %sum, %more ]
  %at = add i64 %start, %done
  %left = sub i64 %size, %done
  %moved = ${systemCall(target, name, name === 'read' ? 0 : 1, '%at', '%left')}
  %sum = add i64 %done, %moved
  %goesOn = icmp sgt i64 %moved, 0
  br i1 %goesOn, label %more, label %over
over:`;
}

export function systemPart(target: Target): string {
  const catches = Object.values(Signal).map(
    (signal) => `
  %caught${signal} = ${systemCall(target, 'sigaction', signal, addressOf('action'), 0, 8)}
  call void @require(i64 %caught${signal}, i64 0, i64 ${Exit.cannotCatch})`,
  );
  return `
define internal void @exit(i64 %code) noreturn {
  %never = ${systemCall(target, 'exit', '%code')}
  unreachable
}

define internal void @require(i64 %found, i64 %wanted, i64 %code) {
  %isSo = icmp eq i64 %found, %wanted
  br i1 %isSo, label %fine, label %failed
failed:
  call void @exit(i64 %code)
  unreachable
fine:
  ret void
}

define internal i64 @readAll(ptr %buffer, i64 %size) {${transfer(target, 'read')}
  ret i64 %done
}

define internal void @writeAll(ptr %buffer, i64 %size) {${transfer(target, 'write')}
  call void @require(i64 %done, i64 %size, i64 ${Exit.cannotWrite})
  ret void
}

define internal void @map(i64 %start, i64 %size) {
  %mapped = ${systemCall(target, 'mmap', '%start', '%size', READ_AND_WRITE, PRIVATE_AND_ANONYMOUS, -1, 0)}
  call void @require(i64 %mapped, i64 %start, i64 ${Exit.cannotMap})
  ret void
}

@signalStack = internal global [${SIGNAL_STACK_BYTES} x i8] zeroinitializer, align 64
@otherStack = internal constant { ptr, i64, i64 } { ptr @signalStack, i64 0, i64 ${SIGNAL_STACK_BYTES} }
@action = internal constant { ptr, i64, i64, i64 } { ptr @onSignal, i64 ${HANDLER_FLAGS}, i64 0, i64 0 }
@timer = internal global [4 x i64] zeroinitializer

; It never returns, so it needs no system call.
define internal void @onSignal(i32 %signal, ptr %information) {
entry:
  %addressAt = getelementptr i8, ptr %information, i64 16
  %address = load i64, ptr %addressAt
  switch i32 %signal, label %trapped [
    i32 ${Signal.timer}, label %timer
    i32 ${Signal.illegal}, label %illegal
    i32 ${Signal.segment}, label %crashed
    i32 ${Signal.bus}, label %crashed
  ]
timer:
  call void @onTimer()
  unreachable
illegal:
  %instructionAt = inttoptr i64 %address to ptr
  %instruction = load i32, ptr %instructionAt, align 1
  %detail = zext i32 %instruction to i64
  call void @onFault(i32 ${Ending.illegalInstruction}, i64 %detail)
  unreachable
crashed:
  call void @onFault(i32 ${Ending.crashed}, i64 %address)
  unreachable
trapped:
  call void @onFault(i32 ${Ending.trapped}, i64 0)
  unreachable
}

${confinement(target)}

; After this, a native process can only read, write and exit. An emulator takes no filter.
define internal void @lockDown(i64 %limit) {
  %stack = ${systemCall(target, 'sigaltstack', addressOf('otherStack'), 0)}
  call void @require(i64 %stack, i64 0, i64 ${Exit.cannotCatch})${catches.join('')}
  %seconds = udiv i64 %limit, 1000000
  %microseconds = urem i64 %limit, 1000000
  store i64 %seconds, ptr getelementptr (i64, ptr @timer, i64 2)
  store i64 %microseconds, ptr getelementptr (i64, ptr @timer, i64 3)
  %timed = ${systemCall(target, 'setitimer', PROCESSOR_TIME, addressOf('timer'), 0)}
  call void @require(i64 %timed, i64 0, i64 ${Exit.cannotCatch})
  %isEmulated = load i32, ptr getelementptr (%Header, ptr @script, i64 0, i32 2)
  %isNative = icmp eq i32 %isEmulated, 0
  br i1 %isNative, label %native, label %done
native:
  call void @confine()
  br label %done
done:
  ret void
}`;
}
