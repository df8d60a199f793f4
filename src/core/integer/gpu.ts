// Integer functions that AMDGPU has both as an LLVM intrinsic and as an opcode.
import type { Builder } from '../builder/builder.ts';
import { constant } from '../language/constant.ts';
import type { Value } from '../language/program.ts';
import { absoluteDifference, extend, findBit, saturate } from './functions.ts';

export type Shift = 'shl' | 'lshr' | 'ashr';

/** The hardware reads only as many bits of an amount as it takes to name a bit of the value. */
export function shiftAmount(b: Builder, amount: Value, width: number): Value {
  return b.zext(b.and(amount, width - 1), width);
}

export function shift(b: Builder, op: Shift, value: Value, amount: Value): Value {
  return b[op](value, shiftAmount(b, amount, value.width));
}

/** `size` ones. It may reach the width. */
export function lowMask(b: Builder, size: Value): Value {
  return b.not(b.shl(constant(size.width, -1), size));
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

/** The word of `high:low` that starts at bit `first`. */
export function alignBits(b: Builder, high: Value, low: Value, first: Value): Value {
  return b.zext(b.lshr(b.concat(high, low), b.zext(first, 64)), 32);
}

export function alignBytes(b: Builder, high: Value, low: Value, first: Value): Value {
  return alignBits(b, high, low, b.shl(b.and(first, 3), 3));
}

/** Selectors 0 to 7 pick a byte of `high:low`, 8 to 11 the sign of an odd byte, 12 zeros and the rest ones. */
export function permuteBytes(b: Builder, high: Value, low: Value, selectors: Value): Value {
  const bytes = b.concat(high, low);
  const pick = (selector: Value): Value => {
    const index = b.zext(selector, 64);
    const byte = b.zext(b.lshr(bytes, b.shl(index, 3)), 8);
    const sign = b.sext(b.bit(b.lshr(bytes, b.shl(b.and(index, 3), 4)), 15), 8);
    return b.select(b.ult(selector, 8), byte, b.select(b.ult(selector, 12), sign, b.sext(b.ne(selector, 12), 8)));
  };
  return b.join(b.split(selectors, 8).map(pick));
}

/** How many bits `mask` has for the lanes below `lane`. It stands for the 32 lanes from `first` on. */
export function countLanesBelow(b: Builder, lane: Value, mask: Value, first: number): Value {
  const below = b.sub(b.shl(constant(64, 1), b.zext(lane, 64)), 1);
  return b.count('popcount', b.and(mask, b.extract(below, first, 32)));
}

const low24 = (b: Builder, signed: boolean, x: Value, width: number): Value => extend(b, signed, b.zext(x, 24), width);

/** The product of the low 24 bits of each factor. */
export function product24(b: Builder, signed: boolean, x: Value, y: Value, width: number): Value {
  return b.mul(low24(b, signed, x, width), low24(b, signed, y, width));
}

/** The upper word of that product. */
export function highProduct24(b: Builder, signed: boolean, x: Value, y: Value): Value {
  return b[signed ? 'smulh' : 'umulh'](low24(b, signed, x, 32), low24(b, signed, y, 32));
}

export interface ResultRange {
  readonly signed: boolean;
  readonly width: number;
  /** A result outside the range saturates. Otherwise it wraps. */
  readonly clamp: boolean;
}

export type Exact = (b: Builder, ...sources: Value[]) => Value;

/** Computes on unbounded integers, in effect, and then brings the result into its range. */
export function exactly(b: Builder, { signed, width, clamp }: ResultRange, sources: readonly Value[], compute: Exact): Value {
  const roomy = width <= 32 ? 64 : 128;
  const exact = compute(b, ...sources.map((source) => extend(b, signed, source, clamp ? roomy : width)));
  return clamp ? saturate(b, signed, exact, width) : exact;
}

/** What a sum of differences or a dot product adds up: a word for each pair of fields of `size` bits. */
export interface FieldTerms {
  readonly size: number;
  term(b: Builder, x: Value, y: Value): Value;
}

const distance = (b: Builder, x: Value, y: Value): Value => b.zext(absoluteDifference(b, x, y), 32);

export function differences(size: number, shiftedBy = 0): FieldTerms {
  return { size, term: (b, x, y) => b.shl(distance(b, x, y), shiftedBy) };
}

/** The fields of each factor are signed or not, whatever the sum is. */
export function products(size: number, firstSigned: boolean, secondSigned = firstSigned): FieldTerms {
  return { size, term: (b, x, y) => b.mul(extend(b, firstSigned, x, 32), extend(b, secondSigned, y, 32)) };
}

export function sumOverFields(
  b: Builder,
  range: ResultRange,
  { size, term }: FieldTerms,
  [x, y, addend]: readonly Value[],
): Value {
  const others = b.split(y, size);
  const terms = b.split(x, size).map((field, index) => term(b, field, others[index]));
  return exactly(b, range, [addend, ...terms], (_, ...all) => all.reduce((total, next) => b.add(total, next)));
}

/** Leaves out the bytes that are zero in the second word. */
export const MASKED_DIFFERENCES: FieldTerms = { size: 8, term: (b, x, y) => b.select(b.ne(y, 0), distance(b, x, y), 0) };

/** Rounds up where the low bit of the same byte of `rounding` is set. */
export function averageBytes(b: Builder, x: Value, y: Value, rounding: Value): Value {
  return b.join(
    [0, 8, 16, 24].map((low) => {
      const total = b.add(b.zext(b.extract(x, low, 8), 16), b.zext(b.extract(y, low, 8), 16));
      return b.extract(b.add(total, b.zext(b.bit(rounding, low), 16)), 1, 8);
    }),
  );
}

/** Bit `4x + 2y + z` of the table is the result for the bits x, y and z. */
export function lookUpBits(b: Builder, table: Value, [first, ...others]: readonly Value[], width: number): Value {
  if (!first) return b.sext(table, width);
  const [whenClear, whenSet] = b.split(table, table.width / 2).map((half) => lookUpBits(b, half, others, width));
  return whenClear === whenSet ? whenSet : b.blend(first, whenSet, whenClear);
}
