// The reference for IEEE 754 arithmetic: compute exactly, round once.
import { abs, min } from '../integer/arithmetic.ts';
import { allOnes, bitLength, signBit, toSigned } from '../integer/bits.ts';
import type { FloatFormat, FloatOperation, Rounding } from './formats.ts';

/** A finite one is `significand * 2 ** exponent`. */
interface Real {
  readonly kind: 'finite' | 'infinite' | 'nan';
  readonly negative: boolean;
  readonly significand: bigint;
  readonly exponent: number;
}

const finite = (negative: boolean, significand: bigint, exponent: number): Real => ({
  kind: 'finite',
  negative,
  significand,
  exponent,
});
const infinite = (negative: boolean): Real => ({ kind: 'infinite', negative, significand: 1n, exponent: 0 });
const NAN: Real = { kind: 'nan', negative: false, significand: 1n, exponent: 0 };
const isZero = (x: Real): boolean => x.significand === 0n;
const lowestExponent = (format: FloatFormat): number => 2 - (1 << (format.exponentBits - 1)) - format.fractionBits;

export function infinityBits(format: FloatFormat): bigint {
  return allOnes(format.exponentBits) << BigInt(format.fractionBits);
}

export function quietNanBits(format: FloatFormat): bigint {
  return infinityBits(format) | signBit(format.fractionBits);
}

function decode(format: FloatFormat, bits: bigint): Real {
  const negative = bits >= signBit(format.width);
  const magnitude = bits & allOnes(format.width - 1);
  if (magnitude >= infinityBits(format)) return magnitude === infinityBits(format) ? infinite(negative) : NAN;
  const steps = Math.max(Number(magnitude >> BigInt(format.fractionBits)) - 1, 0);
  return finite(negative, magnitude - (BigInt(steps) << BigInt(format.fractionBits)), lowestExponent(format) + steps);
}

/** The magnitude of `x` in units of `2 ** exponent`. */
function roundTo(x: Real, exponent: number, rounding: Rounding): bigint {
  const dropped = BigInt(exponent - x.exponent);
  const kept = x.significand >> dropped;
  const rest = dropped > 0n ? x.significand - (kept << dropped) : 0n;
  if (rest === 0n || rounding === 'towardZero') return kept;
  if (rounding === 'up' || rounding === 'down') return x.negative === (rounding === 'down') ? kept + 1n : kept;
  const half = 1n << (dropped - 1n);
  return rest > half || (rest === half && (rounding === 'nearestAway' || (kept & 1n) === 1n)) ? kept + 1n : kept;
}

function encode(format: FloatFormat, x: Real, rounding: Rounding): bigint {
  if (x.kind === 'nan') return quietNanBits(format);
  const sign = x.negative ? signBit(format.width) : 0n;
  if (x.kind === 'infinite') return sign | infinityBits(format);
  if (isZero(x)) return sign;
  const exponent = Math.max(x.exponent + bitLength(x.significand) - 1 - format.fractionBits, lowestExponent(format));
  const magnitude = (BigInt(exponent - lowestExponent(format)) << BigInt(format.fractionBits)) + roundTo(x, exponent, rounding);
  if (magnitude < infinityBits(format)) return sign | magnitude;
  const staysFinite = rounding === 'towardZero' || rounding === (x.negative ? 'up' : 'down');
  return sign | (infinityBits(format) - (staysFinite ? 1n : 0n));
}

/** The float nearest to `significand * 2 ** exponent`, with ties to even. */
export function nearestBits(format: FloatFormat, negative: boolean, significand: bigint, exponent: number): bigint {
  return encode(format, finite(negative, significand, exponent), 'nearestEven');
}

function add(x: Real, y: Real, rounding: Rounding): Real {
  if (x.kind === 'nan' || y.kind === 'nan') return NAN;
  if (x.kind === 'infinite') return y.kind === 'infinite' && x.negative !== y.negative ? NAN : x;
  if (y.kind === 'infinite') return y;
  const exponent = Math.min(x.exponent, y.exponent);
  const scaled = (z: Real): bigint => (z.negative ? -z.significand : z.significand) << BigInt(z.exponent - exponent);
  const sum = scaled(x) + scaled(y);
  if (sum === 0n) return finite(x.negative === y.negative ? x.negative : rounding === 'down', 0n, 0);
  return finite(sum < 0n, abs(sum), exponent);
}

function multiply(x: Real, y: Real): Real {
  if (x.kind === 'nan' || y.kind === 'nan') return NAN;
  const negative = x.negative !== y.negative;
  if (x.kind === 'infinite' || y.kind === 'infinite') return isZero(x) || isZero(y) ? NAN : infinite(negative);
  return finite(negative, x.significand * y.significand, x.exponent + y.exponent);
}

/** An inexact quotient or root gets enough bits to round, and a last one that says that more follow. */
const withStickyBit = (digits: bigint, exact: boolean): bigint => (digits << 1n) | (exact ? 0n : 1n);
const extraBits = (format: FloatFormat): number => 2 * format.fractionBits + 8;

function divide(format: FloatFormat, x: Real, y: Real): Real {
  const negative = x.negative !== y.negative;
  if (x.kind === 'nan' || y.kind === 'nan' || (isZero(x) && isZero(y))) return NAN;
  if (y.kind === 'infinite') return x.kind === 'infinite' ? NAN : finite(negative, 0n, 0);
  if (x.kind === 'infinite' || isZero(y)) return infinite(negative);
  const dividend = x.significand << BigInt(extraBits(format));
  const digits = withStickyBit(dividend / y.significand, dividend % y.significand === 0n);
  return finite(negative, digits, x.exponent - y.exponent - extraBits(format) - 1);
}

function remainder(x: Real, y: Real): Real {
  if (x.kind !== 'finite' || y.kind === 'nan' || isZero(y)) return NAN;
  if (y.kind === 'infinite') return x;
  const exponent = Math.min(x.exponent, y.exponent);
  return finite(x.negative, roundTo(x, exponent, 'towardZero') % roundTo(y, exponent, 'towardZero'), exponent);
}

function squareRoot(format: FloatFormat, x: Real): Real {
  if (isZero(x)) return x;
  if (x.negative) return NAN;
  if (x.kind !== 'finite') return x;
  const shift = extraBits(format) + (x.exponent & 1);
  const square = x.significand << BigInt(shift);
  let root = 1n << BigInt((bitLength(square) >> 1) + 1);
  for (let next = (root + square / root) >> 1n; next < root; next = (root + square / root) >> 1n) root = next;
  return finite(false, withStickyBit(root, root * root === square), (x.exponent - shift) / 2 - 1);
}

function toInteger(x: Real, width: number, signed: boolean): bigint {
  if (x.kind === 'nan') return 0n;
  const [belowZero, aboveZero] = signed ? [signBit(width), signBit(width) - 1n] : [0n, allOnes(width)];
  const largest = x.negative ? belowZero : aboveZero;
  const exact = x.kind === 'infinite' ? largest : roundTo(x, 0, 'towardZero');
  const magnitude = min(exact, largest);
  return (x.negative ? -magnitude : magnitude) & allOnes(width);
}

type RoundedOperation = Exclude<FloatOperation, { kind: 'toInteger' }>;

function exactResult(operation: RoundedOperation, width: number, a: bigint, b: bigint, c: bigint): Real {
  const { format, rounding } = operation;
  if (operation.kind === 'convert') return decode(operation.from, a);
  if (operation.kind === 'fromInteger') {
    const integer = operation.signed ? toSigned(width, a) : a;
    return finite(integer < 0n, abs(integer), 0);
  }
  const x = decode(format, a);
  switch (operation.kind) {
    case 'add':
      return add(x, decode(format, b), rounding);
    case 'subtract':
      return add(x, decode(format, b ^ signBit(format.width)), rounding);
    case 'multiply':
      return multiply(x, decode(format, b));
    case 'divide':
      return divide(format, x, decode(format, b));
    case 'remainder':
      return remainder(x, decode(format, b));
    case 'fma':
      return add(multiply(x, decode(format, b)), decode(format, c), rounding);
    case 'sqrt':
      return squareRoot(format, x);
    case 'roundToIntegral':
      return x.kind === 'finite' && x.exponent < 0 ? finite(x.negative, roundTo(x, 0, rounding), 0) : x;
  }
}

/** `width` is that of `a`, which only an integer operand leaves open. */
export function evaluateFloat(operation: FloatOperation, width: number, a: bigint, b = 0n, c = 0n): bigint {
  if (operation.kind === 'toInteger') return toInteger(decode(operation.format, a), operation.width, operation.signed);
  return encode(operation.format, exactResult(operation, width, a, b, c), operation.rounding);
}
