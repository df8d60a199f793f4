// Integer arithmetic that the scalar and the vector unit share.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import { findBit } from '../../core/integer/functions.ts';
import type { Value } from '../../core/language/program.ts';
import type { Flagged } from './operation.ts';

export type Shift = 'shl' | 'lshr' | 'ashr';

/** The hardware reads only as many bits of an amount as it takes to name a bit of the value. */
export function shiftAmount(b: Builder, amount: Value, width: number): Value {
  return b.zext(b.and(amount, width - 1), width);
}

export function shift(b: Builder, op: Shift, value: Value, amount: Value): Value {
  return b[op](value, shiftAmount(b, amount, value.width));
}

/** The flag is the carry or the borrow. */
export function withCarry(b: Builder, op: 'add' | 'sub', x: Value, y: Value, carry: Value = FALSE): Flagged {
  const [partial, unit] = [b[op](x, y), b.zext(carry, x.width)];
  return [b[op](partial, unit), b.or(b.overflows(op, false, x, y), b.overflows(op, false, partial, unit))];
}

/** `size` ones. It may reach the width. */
function lowMask(b: Builder, size: Value): Value {
  return b.not(b.shl(constant(size.width, -1), size));
}

export function fieldMask(b: Builder, width: number, size: Value, offset: Value): Value {
  return shift(b, 'shl', lowMask(b, shiftAmount(b, size, width)), offset);
}

/** The `size` bits at `offset`. A signed field that reaches past the top is filled with the value's sign. */
export function extractField(b: Builder, signed: boolean, value: Value, offset: Value, size: Value): Value {
  if (!signed) return b.and(shift(b, 'lshr', value, offset), lowMask(b, size));
  const unused = b.sub(constant(value.width, value.width), b.umin(size, value.width));
  return b.ashr(b.shl(shift(b, 'ashr', value, offset), unused), unused);
}

/** Finds the first bit that differs from the sign. */
export function findSignChange(b: Builder, value: Value): Value {
  return findBit(b, 'clz', b.xor(value, b.ashr(value, value.width - 1)));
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
