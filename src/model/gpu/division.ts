// The three steps that AMDGPU adds to Newton's method to make a correctly rounded quotient. The manuals' pseudocode for them
// does not give one near the ends of the range, so the scaling is as AMD's emulator rocjitsu has it from the hardware.
import { copySign, exponentBias, floatAbs, isFloatFinite, isFloatZero, isInfinite } from '../../core/float/bits.ts';
import { DOUBLE, QUAD } from '../../core/float/formats.ts';
import * as operations from '../../core/float/operations.ts';
import { infinityBits } from '../../core/float/softfloat.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { arithmetic, converted, eitherNan, type FloatUnit, formatOf, given, nan, power, rounded, taken } from './float-unit.ts';

/** Operands are scaled by 2 to the `step`, among others where their exponents are `gap` apart or the numerator's is `tiny`. */
const limitsOf = ({ width }: Value) => (width === 32 ? { step: 64, gap: 96, tiny: 24 } : { step: 128, gap: 768, tiny: 53 });

const biasedExponent = ({ b }: FloatUnit, x: Value): Value => b.zext(b.lshr(floatAbs(b, x), formatOf(x).fractionBits), 32);

/** `chosen` is one of the other two. The flag says that only one of them is scaled, so that the quotient is too. */
export function divisionScale(alu: FloatUnit, ...operands: Value[]): [scaled: Value, flag: Value] {
  const { b } = alu;
  const [chosen, denominator, numerator] = operands.map((x) => taken(alu, x));
  const { step, gap, tiny } = limitsOf(chosen);
  const [up, down, one] = [step, -step, 0].map((exponent) => power(chosen, exponent));
  const [below, above] = [biasedExponent(alu, denominator), biasedExponent(alu, numerator)];
  const [isHuge, isMinute] = [b.sge(b.sub(above, below), gap), b.sge(b.sub(below, above), gap)];
  const isDenominator = b.eq(chosen, denominator);
  const rules: [applies: Value, factor: Value][] = [
    [isHuge, b.select(isDenominator, up, one)],
    [b.eq(below, 0), up],
    [b.uge(below, 2 * exponentBias(formatOf(chosen)) - 1), b.select(b.andNot(isMinute, isDenominator), one, down)],
    [isMinute, b.select(isDenominator, one, up)],
    [b.ule(above, tiny), up],
  ];
  const factor = rules.reduceRight((later, [applies, own]) => b.select(applies, own, later), one);
  const hasZero = b.or(isFloatZero(b, denominator), isFloatZero(b, numerator));
  return [b.select(hasZero, nan(chosen), arithmetic(alu, 'multiply', chosen, factor)), b.or(isHuge, isMinute)];
}

/** Rounds only once, by way of a wider format in which an inexact sum gets an odd last digit. */
function scaledMultiplyAdd(alu: FloatUnit, operands: readonly Value[], scale: Value): Value {
  const { b } = alu;
  const format = formatOf(scale);
  const roomy = format.width === 32 ? DOUBLE : QUAD;
  const [factor, x, y, z] = [scale, ...operands].map((operand) => converted(alu, format, roomy, operand));
  const [below, above] = (['down', 'up'] as const).map((way) => b.float(operations.arithmetic('fma', roomy, way), x, y, z));
  return converted(alu, roomy, format, rounded(alu, 'multiply', roomy, b.select(b.bit(below, 0), below, above), factor));
}

/** A fused multiply-add that also undoes the scaling. The size of the addend, which is the quotient so far, says which way. */
export function divisionMultiplyAdd(alu: FloatUnit, x: Value, y: Value, z: Value, wasScaled: Value): Value {
  const { b } = alu;
  const format = formatOf(x);
  const { step } = limitsOf(x);
  const isLarge = b.ugt(biasedExponent(alu, z), exponentBias(format));
  const scale = b.select(wasScaled, b.select(isLarge, power(x, step), power(x, -step)), power(x, 0));
  const quotient = rounded(alu, 'multiply', format, rounded(alu, 'fma', format, x, y, z), scale);
  const roundedTwice = b.andNot(b.and(wasScaled, b.ule(biasedExponent(alu, quotient), 1)), isFloatZero(b, z));
  return given(
    alu,
    b.either(
      roundedTwice,
      () => [scaledMultiplyAdd(alu, [x, y, z], scale)],
      () => [quotient],
    )[0],
  );
}

/** Gives the quotient its sign, and replaces it where an operand is special or it is out of range. */
export function divisionFixup(alu: FloatUnit, quotient: Value, ...operands: Value[]): Value {
  const { b } = alu;
  const format = formatOf(quotient);
  const [denominator, numerator] = operands.map((x) => taken(alu, x));
  const infinite = b.or(isFloatZero(b, denominator), isInfinite(b, format, numerator));
  const zero = b.or(isInfinite(b, format, denominator), isFloatZero(b, numerator));
  const distance = b.sub(biasedExponent(alu, denominator), biasedExponent(alu, numerator));
  const underflows = b.and(b.sgt(distance, exponentBias(format) + format.fractionBits), format.width > 16 ? 1 : 0);
  const overflows = b.or(infinite, b.not(isFloatFinite(b, format, quotient)));
  const magnitude = b.select(
    b.or(zero, underflows),
    constant(format.width, 0),
    b.select(overflows, constant(format.width, infinityBits(format)), quotient),
  );
  const invalid = b.or(eitherNan(alu, denominator, numerator), b.and(infinite, zero));
  return b.select(invalid, nan(quotient), given(alu, copySign(b, magnitude, b.xor(denominator, numerator))));
}
