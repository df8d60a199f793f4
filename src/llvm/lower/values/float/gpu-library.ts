// What IR leaves to the maths library, where the library is llc's own for AMDGPU. Each result is within a few units in the
// last place of a guess. The guess takes llc's usual steps, so that a search sees no difference where there is no fault.
import type { Builder } from '../../../../core/builder/builder.ts';
import { copySign, floatAbs, isDenormal, isFloatZero, isNan } from '../../../../core/float/bits.ts';
import { DOUBLE, FLOAT, type FloatFormat, HALF } from '../../../../core/float/formats.ts';
import { toInteger } from '../../../../core/float/operations.ts';
import { infinityBits } from '../../../../core/float/softfloat.ts';
import { TRUE } from '../../../../core/language/constant.ts';
import type { Value } from '../../../../core/language/program.ts';
import { double, fromDouble, minus, nearestWhole, over, plus, times, toDouble, twoToThe } from '../../../../model/gpu/doubles.ts';
import { cosineOfTurns, exp2OfDouble, log2OfDouble, sineOfTurns } from '../../../../model/gpu/elementary.ts';
import { choose, metUnknown, overwrite } from '../../../../model/values/choice.ts';
import type { FloatScope } from './scope.ts';

const asFloat = (b: Builder, x: Value): Value => toDouble(b, FLOAT, fromDouble(b, FLOAT, x));

/** The whole part of the power is taken out first. */
const exponential =
  (log2OfBase: number) =>
  (b: Builder, x: Value): Value => {
    const power = times(b, copySign(b, b.umin(floatAbs(b, x), double(200)), x), double(log2OfBase));
    const whole = nearestWhole(b, power);
    const rest = asFloat(b, exp2OfDouble(b, asFloat(b, minus(b, power, whole))));
    return b.select(isNan(b, DOUBLE, x), x, times(b, rest, twoToThe(b, b.float(toInteger(true, DOUBLE, 32), whole))));
  };

/** A float's factor has twice its digits. */
const logarithm =
  (factor: number) =>
  (b: Builder, x: Value, format: FloatFormat): Value => {
    if (format !== HALF) return times(b, asFloat(b, log2OfDouble(b, x)), double(factor));
    const [first, second] = [log2OfDouble(b, x), double(factor)].map((wide) => toDouble(b, HALF, fromDouble(b, HALF, wide)));
    return times(b, first, second);
  };

const turnsOf = (b: Builder, x: Value): Value => asFloat(b, times(b, x, double(Math.fround(0.5 / Math.PI))));

interface Expansion {
  readonly guess: (b: Builder, x: Value, format: FloatFormat) => Value;
  /** It is `one instruction` away from the ends of the range, `close` to the true result, or has a `fixed error` for small angles. */
  readonly accuracy: 'one instruction' | 'close' | 'fixed error';
}

const EXPANSIONS: Readonly<Partial<Record<string, Expansion>>> = {
  exp2: { guess: (b, x) => asFloat(b, exp2OfDouble(b, x)), accuracy: 'one instruction' },
  log2: { guess: log2OfDouble, accuracy: 'one instruction' },
  exp: { guess: exponential(Math.LOG2E), accuracy: 'close' },
  exp10: { guess: exponential(Math.log2(10)), accuracy: 'close' },
  log: { guess: logarithm(Math.LN2), accuracy: 'close' },
  log10: { guess: logarithm(Math.log10(2)), accuracy: 'close' },
  sin: { guess: (b, x) => sineOfTurns(b, turnsOf(b, x)), accuracy: 'fixed error' },
  cos: { guess: (b, x) => cosineOfTurns(b, turnsOf(b, x)), accuracy: 'fixed error' },
};

/** OpenCL allows these functions 3 units, which are twice as many of those just below a power of two. */
const LIBRARY_ERROR = 8;

/** Any float of the same sign that is up to about `units` steps from the guess, where `applies` holds. */
function near({ b, side, format }: FloatScope, guess: Value, units: number, applies: Value): Value {
  if (!side.policy.scrutinises) return guess;
  const width = Math.min(Math.ceil(Math.log2(units)) + 1, 24);
  const middle = 2 ** (width - 1);
  const steps = b.zext(b.xor(choose(b, side, width, applies), middle), 64);
  const moved = b.sub(b.umax(b.add(b.zext(floatAbs(b, guess), 64), steps), middle), middle);
  const result = copySign(b, b.zext(b.umin(moved, infinityBits(format)), format.width), guess);
  return b.select(b.andNot(applies, isNan(b, format, guess)), result, guess);
}

function hasExponentIn(b: Builder, format: FloatFormat, x: Value, least: number, most: number): Value {
  return b.ule(b.sub(b.zext(b.extract(x, format.fractionBits, format.exponentBits), 32), least), most - least);
}

/** Up to this angle, its rounding to turns and the instruction together leave a sine or cosine well within this error. */
const CIRCULAR = { angle: 256, error: 2 ** -12 };

function withFixedError({ b, format }: FloatScope, x: Value, guess: Value): Value {
  const fromOneToTwo = b.xor(double(1.5), b.zext(b.choose(DOUBLE.fractionBits), 64));
  const error = times(b, minus(b, fromOneToTwo, double(1.5)), double(2 * CIRCULAR.error));
  const isSmall = b.ule(floatAbs(b, toDouble(b, format, x)), double(CIRCULAR.angle));
  return b.select(isSmall, fromDouble(b, format, plus(b, toDouble(b, format, guess), error)), b.choose(format.width));
}

/** Undefined where nothing more is known than of any library. */
export function expandedByLlc(scope: FloatScope, name: string, x: Value): Value | undefined {
  const { b, side, format } = scope;
  const expansion = scope.facesMachineCode ? EXPANSIONS[name] : undefined;
  if (!expansion || (side.policy.scrutinises && expansion.accuracy === 'fixed error' && format !== FLOAT)) return undefined;
  const guess = fromDouble(b, format, expansion.guess(b, toDouble(b, format, x), format));
  if (side.policy.scrutinises && expansion.accuracy === 'fixed error') return withFixedError(scope, x, guess);
  if (side.policy.samples) b.set(metUnknown, TRUE);
  // A judge cannot try the errors of a whole workgroup, so there the instruction is the function.
  const isInstruction = side.policy.interleaves && expansion.accuracy === 'one instruction' && format === FLOAT;
  const scaled = name === 'exp2' ? guess : x;
  const isScaled = b.andNot(hasExponentIn(b, format, scaled, 0, 0), isFloatZero(b, scaled));
  return near(scope, guess, LIBRARY_ERROR, isInstruction ? isScaled : TRUE);
}

/** A quotient or a root, with the error that `!fpmath` allows. llc keeps to that only for numbers of moderate size. */
export function withAllowedError(scope: FloatScope, exact: Value, ...operands: Value[]): Value {
  const { b, side, format } = scope;
  const units = scope.facesMachineCode ? scope.allowedError : undefined;
  if (units === undefined) return exact;
  if (side.policy.samples) b.set(metUnknown, TRUE);
  const [x, divisor] = operands.map((operand) => toDouble(b, format, operand));
  const [bias, isSingle] = [2 ** (format.exponentBits - 1) - 1, format === FLOAT];
  const isModerate = b.all(
    ...[exact, ...operands].map((value) => hasExponentIn(b, format, value, bias >> 2, 2 * bias - (bias >> 2))),
  );
  const byReciprocal = divisor && isSingle ? fromDouble(b, FLOAT, times(b, x, asFloat(b, over(b, double(1), divisor)))) : exact;
  const guess = b.select(isModerate, byReciprocal, exact);
  if (!side.policy.scrutinises) return guess;
  const isOfZero = b.and(isFloatZero(b, operands[0]), divisor ? hasExponentIn(b, format, operands[1], 1, 2 * bias) : TRUE);
  // A denormal may count as zero.
  const isSurelyNan = b.and(isNan(b, format, exact), b.not(b.any(...operands.map((each) => isDenormal(b, format, each)))));
  const isOpen = b.not(b.any(isModerate, isOfZero, isSurelyNan));
  return overwrite(b, side, near(scope, guess, 2 * units + 3, isModerate), b.sext(isOpen, format.width));
}
