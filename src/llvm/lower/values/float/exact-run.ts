// Fast-math flags allow rewrites with no error bound, but only ones that are right in real arithmetic. So while a run has met
// nothing but short numbers, with which every order of evaluation is exact, each rewrite gives the IEEE result too.
import { type Builder, globalVariable } from '../../../../core/builder/builder.ts';
import { constant, TRUE } from '../../../../core/language/constant.ts';
import { exponentBias, isFloatZero } from '../../../../core/float/bits.ts';
import type { FloatFormat } from '../../../../core/float/formats.ts';
import type { Value } from '../../../../core/language/program.ts';

const hasEnded = globalVariable(1);
/** How much of `ROOM` the run's operations have taken. Regrouped, more of them could overflow or round. */
const roomTaken = globalVariable(32);
const ROOM = 1 << 20;

/** The product of two short numbers is exact, with digits to spare. */
const digitsOfShort = ({ fractionBits }: FloatFormat): number => Math.min((fractionBits - 1) >> 1, 25);

/** The power of two of the leading digit, as a signed number. */
function exponentOf(b: Builder, format: FloatFormat, x: Value): Value {
  return b.sub(b.zext(b.extract(x, format.fractionBits, format.exponentBits), 32), exponentBias(format));
}

/** A short number has a few binary digits before the point, and half as many after it. */
function isShort(b: Builder, format: FloatFormat, x: Value): Value {
  const digits = digitsOfShort(format);
  const digitsAfterLeading = b.add(exponentOf(b, format, x), Math.floor(digits / 3));
  const rest = b.shl(b.zext(x, format.fractionBits), b.zext(b.and(digitsAfterLeading, 31), format.fractionBits));
  return b.or(isFloatZero(b, x), b.and(b.ult(digitsAfterLeading, digits), b.eq(rest, 0)));
}

/** A quotient may become a product with the reciprocal, which is exact only for these. */
export function isPowerOfTwo(b: Builder, format: FloatFormat, x: Value): Value {
  return b.andNot(b.eq(b.zext(x, format.fractionBits), 0), isFloatZero(b, x));
}

export function endExactRunIf(b: Builder, condition: Value = TRUE): void {
  b.set(hasEnded, b.or(b.get(hasEnded), condition));
}

export function meetNumber(b: Builder, format: FloatFormat, x: Value): void {
  endExactRunIf(b, b.not(isShort(b, format, x)));
}

/** A sum uses up the digits that short numbers leave, and a product the exponents. */
export function takeRoom(b: Builder, format: FloatFormat, factors: readonly Value[]): void {
  const terms = 2 ** (format.fractionBits - digitsOfShort(format));
  let taken = b.add(b.get(roomTaken), Math.ceil(ROOM / terms));
  for (const x of factors) {
    const exponent = exponentOf(b, format, x);
    const size = b.add(b.select(b.isNegative(exponent), b.negate(exponent), exponent), 1);
    taken = b.add(taken, b.select(isFloatZero(b, x), constant(32, 0), b.mul(size, Math.ceil(ROOM / exponentBias(format)))));
  }
  b.set(roomTaken, taken);
  endExactRunIf(b, b.ugt(taken, ROOM));
}

export const isExactRun = (b: Builder): Value => b.not(b.get(hasEnded));
