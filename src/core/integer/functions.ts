// Integer functions that both LLVM and the GPUs have, in terms of the core's operations.
import { allOnes, signBit } from './bits.ts';
import { constant } from '../language/constant.ts';
import type { Expressions } from '../builder/expressions.ts';
import type { Value } from '../language/program.ts';

export function extend(b: Expressions, signed: boolean, value: Value, width: number): Value {
  return signed ? b.sext(value, width) : b.zext(value, width);
}

/** Narrows a value that is read as signed to the nearest one that fits. */
export function saturate(b: Expressions, signed: boolean, value: Value, width: number): Value {
  const [lowest, highest] = signed ? [-signBit(width), signBit(width) - 1n] : [0n, allOnes(width)];
  return b.zext(b.smin(b.smax(value, lowest), highest), width);
}

/** The signed extreme on the side of zero where `value` lies. */
export function signedExtreme(b: Expressions, value: Value): Value {
  return b.xor(b.ashr(value, value.width - 1), signBit(value.width) - 1n);
}

export function saturating(b: Expressions, op: 'add' | 'sub', signed: boolean, x: Value, y: Value): Value {
  const extreme = signed ? signedExtreme(b, x) : constant(x.width, op === 'add' ? -1 : 0);
  return b.select(b.overflows(op, signed, x, y), extreme, b[op](x, y));
}

/** Reverses the order of the groups of `size` bits, a power of two. */
export function reverseBits(b: Expressions, value: Value, size = 1): Value {
  const width = 2 ** Math.ceil(Math.log2(value.width));
  let reversed = b.zext(value, width);
  for (let step = size; step < width; step *= 2) {
    const lower = allOnes(width) / ((1n << BigInt(step)) + 1n);
    reversed = b.or(b.shl(b.and(reversed, lower), step), b.and(b.lshr(reversed, step), lower));
  }
  return b.extract(reversed, width - value.width, value.width);
}

/** Shifts `high:low` by `amount` modulo the width, and keeps the half that it moved towards. */
export function funnelShift(b: Expressions, direction: 'left' | 'right', high: Value, low: Value, amount: Value): Value {
  const { width } = high;
  const distance = (width & (width - 1)) === 0 ? b.and(amount, width - 1) : b.urem(amount, width);
  const rest = b.sub(constant(width, width), distance);
  return direction === 'left' ? b.or(b.shl(high, distance), b.lshr(low, rest)) : b.or(b.shl(high, rest), b.lshr(low, distance));
}

/** The index of the highest set bit from the top, or of the lowest from the bottom; -1 if there is none. */
export function findBit(b: Expressions, op: 'clz' | 'ctz', value: Value): Value {
  return b.select(b.eq(value, 0), constant(32, -1), b.zext(b.count(op, value), 32));
}

export function absoluteDifference(b: Expressions, x: Value, y: Value): Value {
  return b.sub(b.umax(x, y), b.umin(x, y));
}
