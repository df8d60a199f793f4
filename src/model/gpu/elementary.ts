// The functions of AMDGPU's transcendental unit. The manuals only bound their error, so both sides get the same result: that
// of a series in doubles, which is all but correctly rounded for the narrower formats.
import { type Builder, routine } from '../../core/builder/builder.ts';
import { copySign, floatAbs, floatSign, isFloatZero, isInfinite, isNan, signedZero } from '../../core/float/bits.ts';
import { DOUBLE } from '../../core/float/formats.ts';
import { fromInteger, toInteger } from '../../core/float/operations.ts';
import { splitExponent } from '../../core/float/scale.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { double, fromDouble, minus, nearestWhole, over, plus, times, toDouble, twoToThe } from './doubles.ts';
import { inDoubles } from './estimates.ts';
import { type FloatUnit, formatOf, given, scaled, taken } from './float-unit.ts';

type OnDoubles = (b: Builder, x: Value) => Value;

function shared(name: string, compute: OnDoubles): OnDoubles {
  const built = routine({ name, parameters: [64], results: [64] }, (b, x) => [compute(b, x)]);
  return (b, x) => b.call(built(), x)[0];
}

/** The sum of `coefficient(n) * x ** n` over the first `terms` values of n. */
function series(b: Builder, x: Value, terms: number, coefficient: (n: number) => number): Value {
  const coefficients = Array.from({ length: terms }, (_, n) => double(coefficient(n)));
  return coefficients.reduceRight((higher, own) => plus(b, times(b, higher, x), own));
}

const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));

export const exp2OfDouble = shared('exp2', (b, x) => {
  const bounded = copySign(b, b.umin(floatAbs(b, x), double(1000)), x);
  const whole = nearestWhole(b, bounded);
  const rest = series(b, times(b, minus(b, bounded, whole), double(Math.LN2)), 13, (n) => 1 / factorial(n));
  return b.select(isNan(b, DOUBLE, x), x, times(b, rest, twoToThe(b, b.float(toInteger(true, DOUBLE, 32), whole))));
});

export const log2OfDouble = shared('log2', (b, x) => {
  const { fraction, exponent } = splitExponent(b, DOUBLE, x);
  const isLow = b.ult(fraction, double(Math.SQRT1_2));
  const nearOne = b.select(isLow, plus(b, fraction, fraction), fraction);
  const ratio = over(b, minus(b, nearOne, double(1)), plus(b, nearOne, double(1)));
  const rest = times(
    b,
    ratio,
    series(b, times(b, ratio, ratio), 10, (n) => (2 * Math.LOG2E) / (2 * n + 1)),
  );
  const result = plus(b, b.float(fromInteger(true, DOUBLE), b.sub(exponent, b.zext(isLow, 32))), rest);
  const ofPositive = b.select(isInfinite(b, DOUBLE, x), x, result);
  return b.select(isFloatZero(b, x), double(-Infinity), b.select(floatSign(b, x), double(NaN), ofPositive));
});

/** How far the angle is from a whole turn, which is between -0.5 and 0.5. */
const withinTurn = (b: Builder, turns: Value): Value => minus(b, turns, nearestWhole(b, turns));

export const sineOfTurns = shared('sine', (b, turns) => {
  const part = withinTurn(b, floatAbs(b, turns));
  const size = floatAbs(b, part);
  const angle = times(b, b.umin(size, minus(b, double(0.5), size)), double(2 * Math.PI));
  const sine = times(
    b,
    angle,
    series(b, times(b, angle, angle), 10, (n) => (-1) ** n / factorial(2 * n + 1)),
  );
  return b.xor(sine, signedZero(b, b.xor(part, turns)));
});

export const cosineOfTurns: OnDoubles = (b, turns) => sineOfTurns(b, minus(b, double(0.25), floatAbs(b, withinTurn(b, turns))));

export const exp2 = (alu: FloatUnit, x: Value): Value => inDoubles(alu, x, (wide) => exp2OfDouble(alu.b, wide));
export const log2 = (alu: FloatUnit, x: Value): Value => inDoubles(alu, x, (wide) => log2OfDouble(alu.b, wide));

/** Before gfx9, an angle of more than 256 turns counts as none. */
const circular =
  (compute: OnDoubles) =>
  (alu: FloatUnit, x: Value): Value => {
    const { b, wave } = alu;
    const turns = toDouble(b, formatOf(x), taken(alu, x));
    const isBeyond = b.and(b.ugt(floatAbs(b, turns), double(256)), b.ult(floatAbs(b, turns), double(Infinity)));
    const seen = wave.mode.gpu.generation < 9 ? b.select(isBeyond, double(0), turns) : turns;
    return given(alu, fromDouble(b, formatOf(x), compute(b, seen)));
  };

export const sine = circular(sineOfTurns);
export const cosine = circular(cosineOfTurns);

const DIGITS_KEPT = 1201n;
const SEGMENT = 53;

/** The digits of 2/π after the point, in words of 64 and the highest first, by Machin's formula. */
function wordsOfTwoOverPi(): Value[] {
  const [words, one] = [20n, 1n << 1400n];
  const arctanOfInverse = (n: bigint): bigint => {
    let sum = 0n;
    for (let [power, odd] = [one / n, 1n]; power !== 0n; [power, odd] = [-power / (n * n), odd + 2n]) sum += power / odd;
    return sum;
  };
  const pi = 16n * arctanOfInverse(5n) - 4n * arctanOfInverse(239n);
  const digits = (((2n * one) << DIGITS_KEPT) / pi) << (64n * words - DIGITS_KEPT);
  return Array.from({ length: Number(words) }, (_, index) => constant(64, digits >> (64n * (words - 1n - BigInt(index)))));
}

const digitsOfTwoOverPi = routine({ name: 'digits of 2/pi', parameters: [32], results: [64] }, (b, skipped) => {
  const words = wordsOfTwoOverPi();
  const wordAt = (index: Value): Value =>
    words.reduce((otherwise, word, at) => b.select(b.eq(index, at), word, otherwise), constant(64, 0));
  const [index, offset] = [b.lshr(skipped, 6), b.zext(b.and(skipped, 63), 64)];
  const window = b.or(b.shl(wordAt(index), offset), b.lshr(wordAt(b.add(index, 1)), b.sub(constant(64, 64), offset)));
  return [b.lshr(window, 64 - SEGMENT)];
});

/** A segment of 2/π for reducing the angle `x`. It leaves out the digits that would only add whole turns. */
export function segmentOfTwoOverPi(alu: FloatUnit, x: Value, segment: Value): Value {
  const { b } = alu;
  const exponent = b.zext(b.extract(x, DOUBLE.fractionBits, DOUBLE.exponentBits), 32);
  const skipped = b.add(b.mul(b.and(segment, 31), SEGMENT), b.smax(b.sub(exponent, 1077), 0));
  const digits = b.float(fromInteger(false, DOUBLE), b.call(digitsOfTwoOverPi(), skipped)[0]);
  const boost = b.select(b.uge(exponent, 1968), constant(32, 128), 0);
  return scaled(alu, digits, b.sub(boost, b.add(skipped, SEGMENT)));
}
