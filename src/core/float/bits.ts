// What IEEE 754 defines on the bits of a float alone: classes, order and signs. None of it rounds or changes a payload.
import { allOnes, signBit } from '../integer/bits.ts';
import type { Expressions } from '../builder/expressions.ts';
import type { FloatFormat } from './formats.ts';
import type { Value } from '../language/program.ts';
import { infinityBits, quietNanBits } from './softfloat.ts';

/** The four outcomes of a comparison. A predicate is the set of those for which it holds, as in LLVM's encoding. */
export const Relation = { equal: 1, greater: 2, less: 4, unordered: 8 } as const;

export const exponentBias = (format: FloatFormat): number => 2 ** (format.exponentBits - 1) - 1;
const smallestNormalBits = (format: FloatFormat): bigint => 1n << BigInt(format.fractionBits);

/** `2 ** exponent`, which must be normal. */
export function powerOfTwoBits(format: FloatFormat, exponent: number): bigint {
  return BigInt(exponentBias(format) + exponent) << BigInt(format.fractionBits);
}

export const floatSign = (b: Expressions, x: Value): Value => b.isNegative(x);
export const floatNegate = (b: Expressions, x: Value): Value => b.xor(x, signBit(x.width));
export const floatAbs = (b: Expressions, x: Value): Value => b.and(x, allOnes(x.width - 1));
/** The zero with the sign of `x`. */
export const signedZero = (b: Expressions, x: Value): Value => b.and(x, signBit(x.width));
export const copySign = (b: Expressions, x: Value, sign: Value): Value => b.or(floatAbs(b, x), signedZero(b, sign));

export const isFloatZero = (b: Expressions, x: Value): Value => b.eq(floatAbs(b, x), 0);
export const isNan = (b: Expressions, format: FloatFormat, x: Value): Value => b.ugt(floatAbs(b, x), infinityBits(format));
export const isInfinite = (b: Expressions, format: FloatFormat, x: Value): Value => b.eq(floatAbs(b, x), infinityBits(format));
export const isFloatFinite = (b: Expressions, format: FloatFormat, x: Value): Value =>
  b.ult(floatAbs(b, x), infinityBits(format));
export const isQuietNan = (b: Expressions, format: FloatFormat, x: Value): Value => b.uge(floatAbs(b, x), quietNanBits(format));

function magnitudeIn(b: Expressions, x: Value, first: bigint, end: bigint): Value {
  return b.ult(b.sub(floatAbs(b, x), first), end - first);
}

export function isSignallingNan(b: Expressions, format: FloatFormat, x: Value): Value {
  return magnitudeIn(b, x, infinityBits(format) + 1n, quietNanBits(format));
}

export function isDenormal(b: Expressions, format: FloatFormat, x: Value): Value {
  return magnitudeIn(b, x, 1n, smallestNormalBits(format));
}

function isNormal(b: Expressions, format: FloatFormat, x: Value): Value {
  return magnitudeIn(b, x, smallestNormalBits(format), infinityBits(format));
}

/** `mask` has at least the 10 bits of `llvm.is.fpclass`, which AMDGPU's class instructions share. */
export function isInClass(b: Expressions, format: FloatFormat, x: Value, mask: Value): Value {
  const bySign = (negative: number, positive: number): Value =>
    b.select(floatSign(b, x), b.bit(mask, negative), b.bit(mask, positive));
  return b.any(
    b.and(b.bit(mask, 0), isSignallingNan(b, format, x)),
    b.and(b.bit(mask, 1), isQuietNan(b, format, x)),
    b.and(bySign(2, 9), isInfinite(b, format, x)),
    b.and(bySign(3, 8), isNormal(b, format, x)),
    b.and(bySign(4, 7), isDenormal(b, format, x)),
    b.and(bySign(5, 6), isFloatZero(b, x)),
  );
}

/** Sets the quiet bit of a NaN, and leaves any other value alone. */
export function quiet(b: Expressions, format: FloatFormat, x: Value): Value {
  return b.select(isNan(b, format, x), b.or(x, quietNanBits(format)), x);
}

/** Turns a denormal into the zero of its sign. */
export function flushDenormal(b: Expressions, format: FloatFormat, x: Value): Value {
  return b.select(b.ult(floatAbs(b, x), smallestNormalBits(format)), signedZero(b, x), x);
}

/** The order of values other than NaN, with -0 below +0. */
export function totalLess(b: Expressions, x: Value, y: Value): Value {
  const key = (z: Value): Value => b.xor(z, b.lshr(b.ashr(z, z.width - 1), 1));
  return b.slt(key(x), key(y));
}

/** Whether the outcome of comparing `x` with `y` is among `relations`, a sum of `Relation`s. */
export function compareFloats(b: Expressions, format: FloatFormat, relations: number, x: Value, y: Value): Value {
  if (relations & Relation.unordered) return b.not(compareFloats(b, format, ~relations & 7, x, y));
  const key = (z: Value): Value => b.select(floatSign(b, z), b.negate(floatAbs(b, z)), z);
  const ordered = b.not(b.or(isNan(b, format, x), isNan(b, format, y)));
  if (relations === 0 || relations === 7) return b.and(ordered, relations & 1);
  const test = (['eq', 'sgt', 'sge', 'slt', 'sle', 'ne'] as const)[relations - 1];
  return b.and(ordered, b[test](key(x), key(y)));
}
