// Integer arithmetic that the scalar and the vector unit share.
import type { Builder } from '../../core/builder/builder.ts';
import { FALSE } from '../../core/language/constant.ts';
import { lowMask, shift, shiftAmount } from '../../core/integer/gpu.ts';
import type { Value } from '../../core/language/program.ts';
import type { Flagged } from './operation.ts';

/** The flag is the carry or the borrow. */
export function withCarry(b: Builder, op: 'add' | 'sub', x: Value, y: Value, carry: Value = FALSE): Flagged {
  const [partial, unit] = [b[op](x, y), b.zext(carry, x.width)];
  return [b[op](partial, unit), b.or(b.overflows(op, false, x, y), b.overflows(op, false, partial, unit))];
}

export function fieldMask(b: Builder, width: number, size: Value, offset: Value): Value {
  return shift(b, 'shl', lowMask(b, shiftAmount(b, size, width)), offset);
}

export type Test = (b: Builder, x: Value, y: Value) => Value;

/** By the names in compare opcodes. The scalar unit says `LG` where the vector unit says `NE`. */
export function integerTests(signed: boolean): Record<string, Test> {
  const test =
    (name: 'eq' | 'ne' | `${'s' | 'u'}${'lt' | 'le' | 'gt' | 'ge'}`): Test =>
    (b, x, y) =>
      b[name](x, y);
  const sign = signed ? 's' : 'u';
  return {
    EQ: test('eq'),
    NE: test('ne'),
    LG: test('ne'),
    LT: test(`${sign}lt`),
    LE: test(`${sign}le`),
    GT: test(`${sign}gt`),
    GE: test(`${sign}ge`),
  };
}

/** Two-input logic by the names in opcodes. `N1` and `N2` invert the first and the second input. */
export const LOGIC: Record<string, Test> = {
  AND: (b, x, y) => b.and(x, y),
  OR: (b, x, y) => b.or(x, y),
  XOR: (b, x, y) => b.xor(x, y),
  NAND: (b, x, y) => b.not(b.and(x, y)),
  NOR: (b, x, y) => b.not(b.or(x, y)),
  XNOR: (b, x, y) => b.not(b.xor(x, y)),
  ANDN1: (b, x, y) => b.andNot(y, x),
  ANDN2: (b, x, y) => b.andNot(x, y),
  ORN1: (b, x, y) => b.or(b.not(x), y),
  ORN2: (b, x, y) => b.or(x, b.not(y)),
};
