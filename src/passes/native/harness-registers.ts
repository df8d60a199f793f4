// The part of the harness that is assembly: its start, and the way into a function, which watches the callee-saved registers.
import type { Target } from './targets.ts';

const MOST_REGISTERS = 32;
/** Bytes from the start of the state. The last three are rows with a word for each register. */
const Offset = { main: 0, code: 8, stack: 16, returnAddress: 24, saved: 32, given: 288, found: 544 };

/** In the order in which an ending numbers them. Those for floats come last, since not every convention has them. */
export function watchedRegisters({ stackPointer, preserved }: Target): string[] {
  return [stackPointer, ...preserved.integers, ...preserved.floats];
}

function assemblyFor(target: Target): string[] {
  const { base, store, load, saveReturn, returnThrough, callThrough } = target.assembly;
  const { stackPointer } = target;
  const each = (move: typeof store, row: number): string[] =>
    watchedRegisters(target).map((register, index) => move(register, row + 8 * index));
  const routine = (name: string, ...lines: string[]): string[] => [`.globl ${name}`, '.balign 4', `${name}:`, base, ...lines];
  return [
    '.text',
    ...routine('_start', store(stackPointer, Offset.stack)),
    ...routine('refute.restart', load(stackPointer, Offset.stack), callThrough(Offset.main)),
    // It leaves the stack and the argument registers as they are, so it serves for any type of function.
    ...routine(
      'refute.enter',
      saveReturn(Offset.returnAddress),
      ...each(store, Offset.saved),
      store(stackPointer, Offset.given),
      ...each(load, Offset.given),
      callThrough(Offset.code),
      base,
      ...each(store, Offset.found),
      ...each(load, Offset.saved),
      returnThrough(Offset.returnAddress),
    ),
  ];
}

export function registerPart(target: Target): string {
  const row = `[${MOST_REGISTERS} x i64]`;
  const given = Array.from(
    { length: MOST_REGISTERS },
    (_, index) => `i64 ${0x7e57_c0de_0000_0000n + 0x0101_0101n * BigInt(index + 1)}`,
  );
  const count = watchedRegisters(target).length;
  const compare = (_: unknown, index: number): string => `
  %given${index} = load volatile i64, ptr getelementptr (i8, ptr @refute.state, i64 ${Offset.given + 8 * index})
  %found${index} = load volatile i64, ptr getelementptr (i8, ptr @refute.state, i64 ${Offset.found + 8 * index})
  %same${index} = icmp eq i64 %given${index}, %found${index}
  br i1 %same${index}, label %after${index}, label %changed${index}
changed${index}:
  ret i64 ${index}
after${index}:`;
  return `
${assemblyFor(target)
  .flatMap((line) => line.split('; '))
  .map((line) => `module asm "${line}"`)
  .join('\n')}

@refute.state = dso_local global { ptr, ptr, i64, i64, ${row}, ${row}, ${row} }
  { ptr @refute.main, ptr null, i64 0, i64 0, ${row} zeroinitializer, ${row} [${given.join(', ')}], ${row} zeroinitializer }

@refute.preserved = external dso_local constant i64
declare void @refute.restart()

define internal void @aimAt(ptr %code) {
  store ptr %code, ptr getelementptr (i8, ptr @refute.state, i64 ${Offset.code})
  ret void
}

define internal i64 @firstChangedRegister() {${Array.from({ length: count }, compare).join('')}
  ret i64 -1
}`;
}
