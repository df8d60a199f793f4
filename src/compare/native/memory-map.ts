// Where things lie in the process that runs the code. The model uses the same addresses, so a pointer needs no translation.
import type { Builder } from '../../core/builder/builder.ts';
import type { Value } from '../../core/language/program.ts';

export const PAGE = 4096;
/** The page at each multiple of this is never mapped. Objects are put against one, so that a stray access crashes. */
export const GUARD_PERIOD = 2 ** 24;

/** Through these bytes, arguments and results pass between the harness and the code. */
export const EXCHANGE = { start: 0x0700_0000, size: 1 << 16 };
/** The linker puts the constants that have an initialiser here. */
export const CONSTANTS = { start: 0x0800_0000, end: 0x0c00_0000 };
/** Every code model reaches the first 2 GB. */
export const VARIABLES = { start: 0x1000_0000, end: 0x7f00_0000 };
/** Above qemu's stack, and below the model's locals and all that Linux places by itself. */
const INPUT_OBJECTS = { start: 2 ** 41, end: 2 ** 44 };

/** Far enough apart for an index of 32 bits. */
export const HOMES = { first: 2 ** 42, shift: 35, count: 256 };

/** What mapped memory holds where no input has put anything. No pointer has these bits. */
export const FILLER = 0x5aa5c33c96e1d27bn;

export function canBeMapped(b: Builder, address: Value): Value {
  const isIn = ({ start, end }: typeof VARIABLES): Value => b.ult(b.sub(address, start), end - start);
  return b.and(b.or(isIn(VARIABLES), isIn(INPUT_OBJECTS)), b.uge(b.and(address, GUARD_PERIOD - 1), PAGE));
}

export function isMappable(address: number): boolean {
  const isIn = ({ start, end }: typeof VARIABLES): boolean => address >= start && address < end;
  return (isIn(VARIABLES) || isIn(INPUT_OBJECTS)) && address % GUARD_PERIOD >= PAGE;
}
