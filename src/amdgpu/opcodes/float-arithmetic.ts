// What the float unit computes for one lane. Rounding is to nearest even, and a NaN that arithmetic makes is the default one.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import {
  copySign,
  exponentBias,
  floatAbs,
  flushDenormal,
  isFloatFinite,
  isFloatZero,
  isInfinite,
  isNan,
  isSignallingNan,
  powerOfTwoBits,
  totalLess,
} from '../../core/float/bits.ts';
import * as operations from '../../core/float/operations.ts';
import { scaleFactors, splitExponent } from '../../core/float/scale.ts';
import { DOUBLE, FLOAT, type FloatFormat, HALF, QUAD, type Rounding } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { infinityBits, quietNanBits } from '../../core/float/softfloat.ts';
import { undecidedIf } from '../../model/outcomes.ts';
import type { Denormals } from '../machine.ts';
import type { Alu, Flagged } from './operation.ts';

export function formatOf({ width }: { width: number }): FloatFormat {
  if (width === 16) return HALF;
  return width === 32 ? FLOAT : DOUBLE;
}

export const power = (x: Value, exponent: number): Value => constant(x.width, powerOfTwoBits(formatOf(x), exponent));
const nan = (x: Value): Value => constant(x.width, quietNanBits(formatOf(x)));
const flush = ({ b }: Alu, x: Value): Value => flushDenormal(b, formatOf(x), x);
const eitherNan = ({ b }: Alu, ...values: Value[]): Value => b.any(...values.map((x) => isNan(b, formatOf(x), x)));

/** The quiet NaN of another format with the sign and the leading payload of `x`. */
export function resizedNan(b: Builder, x: Value, format: FloatFormat): Value {
  const gained = format.fractionBits - formatOf(x).fractionBits;
  const payload = gained >= 0 ? b.shl(b.zext(x, format.width), gained) : b.zext(b.lshr(x, -gained), format.width);
  return b.concat(b.isNegative(x), b.zext(b.or(payload, quietNanBits(format)), format.width - 1));
}

function denormalsOf({ wave: { mode } }: Alu, x: Value): Denormals {
  return x.width === 32 ? mode.single : mode.others;
}

export const taken = (alu: Alu, x: Value): Value => (denormalsOf(alu, x).input ? x : flush(alu, x));
export const given = (alu: Alu, x: Value): Value => (denormalsOf(alu, x).output ? x : flush(alu, x));

type Arithmetic = 'add' | 'subtract' | 'multiply' | 'divide' | 'fma' | 'sqrt';

export function rounded({ b }: Alu, kind: Arithmetic, format: FloatFormat, ...[x, y, z]: Value[]): Value {
  return b.float(operations.arithmetic(kind, format), x, y, z);
}

export function arithmetic(alu: Alu, kind: Arithmetic, ...sources: Value[]): Value {
  return given(alu, rounded(alu, kind, formatOf(sources[0]), ...sources.map((x) => taken(alu, x))));
}

export function converted(
  { b }: Alu,
  from: FloatFormat,
  format: FloatFormat,
  x: Value,
  rounding: Rounding = 'nearestEven',
): Value {
  return b.float(operations.conversion(from, format, rounding), x);
}

export function convert(alu: Alu, x: Value, format: FloatFormat, rounding?: Rounding): Value {
  return given(alu, converted(alu, formatOf(x), format, taken(alu, x), rounding));
}

export const integral = (alu: Alu, x: Value, rounding: Rounding): Value =>
  alu.b.float(operations.arithmetic('roundToIntegral', formatOf(x), rounding), taken(alu, x));
export const toInteger = ({ b }: Alu, signed: boolean, width: number, x: Value): Value =>
  b.float(operations.toInteger(signed, formatOf(x), width), x);
export const fromInteger = ({ b }: Alu, signed: boolean, format: FloatFormat, x: Value): Value =>
  b.float(operations.fromInteger(signed, format), x);

/** Rounds twice, and never has denormals. */
export function unfusedMultiplyAdd(alu: Alu, x: Value, y: Value, z: Value): Value {
  const step = (kind: Arithmetic, ...sources: Value[]): Value =>
    flush(alu, rounded(alu, kind, formatOf(x), ...sources.map((source) => flush(alu, source))));
  return step('add', step('multiply', x, y), z);
}

type Extreme = 'min' | 'max';

function ordered(alu: Alu, which: Extreme, x: Value, y: Value): Value {
  // Before gfx9 these opcodes pass denormals in any mode.
  const [first, second] = alu.wave.machine.gpu.generation < 9 ? [x, y] : [x, y].map((source) => given(alu, taken(alu, source)));
  return alu.b.select(which === 'min' ? totalLess(alu.b, first, second) : totalLess(alu.b, second, first), first, second);
}

/** Prefers a number to a NaN. */
export function extreme(alu: Alu, which: Extreme, x: Value, y: Value): Value {
  const { b, wave } = alu;
  const [xIsNan, yIsNan] = [eitherNan(alu, x), eitherNan(alu, y)];
  const signals = wave.mode.ieee ? b.or(isSignallingNan(b, formatOf(x), x), isSignallingNan(b, formatOf(y), y)) : FALSE;
  return b.select(
    b.or(signals, b.and(xIsNan, yIsNan)),
    nan(x),
    ordered(alu, which, b.select(xIsNan, y, x), b.select(yIsNan, x, y)),
  );
}

/** Prefers a NaN to a number. */
export const strictExtreme = (alu: Alu, which: Extreme, x: Value, y: Value): Value =>
  alu.b.select(eitherNan(alu, x, y), nan(x), ordered(alu, which, x, y));

export function median(alu: Alu, x: Value, y: Value, z: Value): Value {
  const middle = ordered(alu, 'max', ordered(alu, 'min', x, y), ordered(alu, 'min', ordered(alu, 'max', x, y), z));
  return alu.b.select(eitherNan(alu, x, y, z), extreme(alu, 'min', extreme(alu, 'min', x, y), z), middle);
}

export const scaled = (alu: Alu, x: Value, exponent: Value): Value =>
  given(alu, rounded(alu, 'multiply', formatOf(x), ...scaleFactors(alu.b, formatOf(x), taken(alu, x), exponent)));
export const split = (alu: Alu, x: Value): ReturnType<typeof splitExponent> => splitExponent(alu.b, formatOf(x), taken(alu, x));
const biasedExponent = ({ b }: Alu, x: Value): Value => b.zext(b.lshr(floatAbs(b, x), formatOf(x).fractionBits), 32);

/** The 32-bit forms have no denormals in any mode. */
export function estimate(alu: Alu, x: Value, compute: (x: Value) => Value): Value {
  return x.width === 32 ? flush(alu, compute(flush(alu, x))) : given(alu, compute(taken(alu, x)));
}

export const reciprocal = (alu: Alu, source: Value): Value =>
  estimate(alu, source, (x) => rounded(alu, 'divide', formatOf(x), power(x, 0), x));

export const reciprocalRoot = (alu: Alu, source: Value): Value =>
  estimate(alu, source, (x) => {
    const roomy = x.width === 64 ? QUAD : DOUBLE;
    const root = rounded(alu, 'sqrt', roomy, converted(alu, formatOf(x), roomy, x));
    return converted(
      alu,
      roomy,
      formatOf(x),
      rounded(alu, 'divide', roomy, constant(roomy.width, powerOfTwoBits(roomy, 0)), root),
    );
  });

/** Only quotients that need no scaling are followed. The others that are not special cases leave the input undecided. */
export function divisionScale(alu: Alu, x: Value, denominator: Value, numerator: Value): Flagged {
  const { b, wave, lane } = alu;
  const format = formatOf(x);
  const [bias, gap] = [exponentBias(format), x.width === 32 ? 96 : 768];
  const [below, above] = [biasedExponent(alu, denominator), biasedExponent(alu, numerator)];
  const special = b.any(...[denominator, numerator].map((y) => b.or(isFloatZero(b, y), b.not(isFloatFinite(b, format, y)))));
  const distance = b.sub(above, below);
  const extremeOperand = b.any(b.eq(below, 0), b.uge(below, 2 * bias - 1), b.ule(above, format.fractionBits + 1));
  const scales = b.any(extremeOperand, b.sge(distance, gap), b.sle(distance, 2 - bias));
  undecidedIf(b, b.and(wave.isActive(lane), b.andNot(scales, special)), 'a float division needs scaling');
  return [x, FALSE];
}

export function divisionFixup(alu: Alu, quotient: Value, ...operands: Value[]): Value {
  const { b } = alu;
  const format = formatOf(quotient);
  const [denominator, numerator] = operands.map((x) => taken(alu, x));
  const infinite = b.or(isFloatZero(b, denominator), isInfinite(b, format, numerator));
  const zero = b.or(isInfinite(b, format, denominator), isFloatZero(b, numerator));
  const overflowed = b.or(infinite, isNan(b, format, quotient));
  const magnitude = b.select(
    zero,
    constant(format.width, 0),
    b.select(overflowed, constant(format.width, infinityBits(format)), quotient),
  );
  const invalid = b.or(eitherNan(alu, denominator, numerator), b.and(infinite, zero));
  return b.select(invalid, nan(quotient), given(alu, copySign(b, magnitude, b.xor(denominator, numerator))));
}

/** `omod` 1, 2 and 3 multiply by 2, 4 and 0.5. Clamping to [0, 1] comes after that. */
export function withOutputModifiers(alu: Alu, result: Value, outputModifier: number): Value {
  const { b, clamp, wave } = alu;
  let x = result;
  if (outputModifier !== 0) {
    x = arithmetic(alu, 'multiply', x, power(x, outputModifier === 3 ? -1 : outputModifier));
    if (!wave.mode.ieee && !denormalsOf(alu, x).output) x = b.select(isFloatZero(b, x), constant(x.width, 0), x);
  }
  if (!clamp) return x;
  const limited = b.smin(b.smax(x, 0), power(x, 0));
  return b.select(eitherNan(alu, x), wave.mode.dx10Clamp ? constant(x.width, 0) : x, limited);
}
