// What operations do to integers of which only some bits are known. The analysis of LLVM IR, the solver's bounds and the
// interpreter's unknown bits all build on these rules.
import { allOnes, bitLength, trailingZeros, wrap } from './bits.ts';

/** Masks of the bits that are known to be zero and to be one. */
export interface KnownBits {
  readonly zero: bigint;
  readonly one: bigint;
}

export const UNKNOWN: KnownBits = { zero: 0n, one: 0n };

export const exactly = (width: number, bits: bigint): KnownBits => ({ zero: wrap(width, ~bits), one: wrap(width, bits) });
/** The smallest value is `one`. */
export const largest = (width: number, known: KnownBits): bigint => wrap(width, ~known.zero);
export const openBits = (width: number, { zero, one }: KnownBits): bigint => wrap(width, ~(zero | one));
export const lowZeros = (width: number, known: KnownBits): number => trailingZeros(width, largest(width, known));
export const mustDiffer = (a: KnownBits, b: KnownBits): boolean => xor(a, b).one !== 0n;

/** Of a value that is one or the other. */
export const either = (a: KnownBits, b: KnownBits): KnownBits => ({ zero: a.zero & b.zero, one: a.one & b.one });
/** Of a value of which both are true. */
export const both = (a: KnownBits, b: KnownBits): KnownBits => ({ zero: a.zero | b.zero, one: a.one | b.one });

/** The leading bits that all values from `low` to `high` share. Nothing, if that is no range of this width. */
export function between(width: number, low: bigint, high: bigint): KnownBits {
  if (low > high || high > allOnes(width)) return UNKNOWN;
  const shared = allOnes(width) ^ allOnes(bitLength(low ^ high));
  return { zero: shared & ~low, one: shared & low };
}

export const not = ({ zero, one }: KnownBits): KnownBits => ({ zero: one, one: zero });
export const and = (a: KnownBits, b: KnownBits): KnownBits => ({ zero: a.zero | b.zero, one: a.one & b.one });
export const or = (a: KnownBits, b: KnownBits): KnownBits => ({ zero: a.zero & b.zero, one: a.one | b.one });

export function xor(a: KnownBits, b: KnownBits): KnownBits {
  return { zero: (a.zero & b.zero) | (a.one & b.one), one: (a.zero & b.one) | (a.one & b.zero) };
}

function addWithCarry(width: number, a: KnownBits, b: KnownBits, carry: bigint): KnownBits {
  const largestA = largest(width, a);
  const largestB = largest(width, b);
  const least = a.one + b.one + carry;
  const leastCarries = least ^ a.one ^ b.one;
  const mostCarries = (largestA + largestB + carry) ^ largestA ^ largestB;
  // The carry into a bit is known where the smallest sum and the largest agree on it.
  const known = (a.zero | a.one) & (b.zero | b.one) & ~(leastCarries ^ mostCarries);
  return { zero: known & ~least, one: known & least };
}

export const add = (width: number, a: KnownBits, b: KnownBits): KnownBits => addWithCarry(width, a, b, 0n);
export const sub = (width: number, a: KnownBits, b: KnownBits): KnownBits => addWithCarry(width, a, not(b), 1n);

/** The low zeros of both factors, and the leading bits of a product that cannot wrap. */
export function mul(width: number, a: KnownBits, b: KnownBits): KnownBits {
  const low = wrap(width, allOnes(lowZeros(width, a) + lowZeros(width, b)));
  return both({ zero: low, one: 0n }, between(width, a.one * b.one, largest(width, a) * largest(width, b)));
}

/** Like the other shifts, by a known distance of at most the width. */
export function shl(width: number, { zero, one }: KnownBits, by: bigint): KnownBits {
  return { zero: wrap(width, (zero << by) | allOnes(Number(by))), one: wrap(width, one << by) };
}

export function lshr(width: number, known: KnownBits, by: bigint): KnownBits {
  return { zero: wrap(width, ~(largest(width, known) >> by)), one: known.one >> by };
}

export function ashr(width: number, { zero, one }: KnownBits, by: bigint): KnownBits {
  return { zero: wrap(width, BigInt.asIntN(width, zero) >> by), one: wrap(width, BigInt.asIntN(width, one) >> by) };
}

export function trunc(width: number, { zero, one }: KnownBits): KnownBits {
  return { zero: wrap(width, zero), one: wrap(width, one) };
}

export function zext(from: number, width: number, { zero, one }: KnownBits): KnownBits {
  return { zero: zero | (allOnes(width) ^ allOnes(from)), one };
}

export function sext(from: number, width: number, { zero, one }: KnownBits): KnownBits {
  return trunc(width, { zero: BigInt.asIntN(from, zero), one: BigInt.asIntN(from, one) });
}
