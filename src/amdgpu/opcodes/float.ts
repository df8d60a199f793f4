// Floating-point opcodes, for one lane. Rounding is to nearest even, and a NaN that arithmetic makes is the default one.
import type { Builder } from '../../core/builder.ts';
import { constant, FALSE } from '../../core/constant.ts';
import {
  compareFloats, copySign, exponentBias, floatAbs, flushDenormal, isFloatFinite, isFloatZero, isInClass,
  isInfinite, isNan, isSignallingNan, powerOfTwoBits, Relation, totalLess,
} from '../../core/float-bits.ts';
import * as operations from '../../core/float-operations.ts';
import { scaleFactors, splitExponent } from '../../core/float-scale.ts';
import { BFLOAT, DOUBLE, FLOAT, type FloatFormat, HALF, QUAD, type Rounding } from '../../core/float.ts';
import type { Value } from '../../core/program.ts';
import { infinityBits, quietNanBits } from '../../core/softfloat.ts';
import { undecidedIf } from '../../model/outcomes.ts';
import type { Denormals } from '../machine.ts';
import { type Alu, type Flagged, operation, type Operations, reversed, uniform, variants } from './operation.ts';

export const formatOf = ({ width }: { width: number }): FloatFormat => (width === 16 ? HALF : width === 32 ? FLOAT : DOUBLE);
const power = (x: Value, exponent: number): Value => constant(x.width, powerOfTwoBits(formatOf(x), exponent));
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

const taken = (alu: Alu, x: Value): Value => (denormalsOf(alu, x).input ? x : flush(alu, x));
const given = (alu: Alu, x: Value): Value => (denormalsOf(alu, x).output ? x : flush(alu, x));

type Arithmetic = 'add' | 'subtract' | 'multiply' | 'divide' | 'fma' | 'sqrt';

function rounded({ b }: Alu, kind: Arithmetic, format: FloatFormat, ...[x, y, z]: Value[]): Value {
  return b.float(operations.arithmetic(kind, format), x, y, z);
}

export function arithmetic(alu: Alu, kind: Arithmetic, ...sources: Value[]): Value {
  return given(alu, rounded(alu, kind, formatOf(sources[0]), ...sources.map((x) => taken(alu, x))));
}

function converted({ b }: Alu, from: FloatFormat, format: FloatFormat, x: Value, rounding: Rounding = 'nearestEven'): Value {
  return b.float(operations.conversion(from, format, rounding), x);
}

export function convert(alu: Alu, x: Value, format: FloatFormat, rounding?: Rounding): Value {
  return given(alu, converted(alu, formatOf(x), format, taken(alu, x), rounding));
}

const integral = (alu: Alu, x: Value, rounding: Rounding): Value =>
  alu.b.float(operations.arithmetic('roundToIntegral', formatOf(x), rounding), taken(alu, x));
const toInteger = ({ b }: Alu, signed: boolean, width: number, x: Value): Value =>
  b.float(operations.toInteger(signed, formatOf(x), width), x);
const fromInteger = ({ b }: Alu, signed: boolean, format: FloatFormat, x: Value): Value =>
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
function extreme(alu: Alu, which: Extreme, x: Value, y: Value): Value {
  const { b, wave } = alu;
  const [xIsNan, yIsNan] = [eitherNan(alu, x), eitherNan(alu, y)];
  const signals = wave.mode.ieee ? b.or(isSignallingNan(b, formatOf(x), x), isSignallingNan(b, formatOf(y), y)) : FALSE;
  return b.select(b.or(signals, b.and(xIsNan, yIsNan)), nan(x), ordered(alu, which, b.select(xIsNan, y, x), b.select(yIsNan, x, y)));
}

/** Prefers a NaN to a number. */
const strictExtreme = (alu: Alu, which: Extreme, x: Value, y: Value): Value =>
  alu.b.select(eitherNan(alu, x, y), nan(x), ordered(alu, which, x, y));

function median(alu: Alu, x: Value, y: Value, z: Value): Value {
  const middle = ordered(alu, 'max', ordered(alu, 'min', x, y), ordered(alu, 'min', ordered(alu, 'max', x, y), z));
  return alu.b.select(eitherNan(alu, x, y, z), extreme(alu, 'min', extreme(alu, 'min', x, y), z), middle);
}

const scaled = (alu: Alu, x: Value, exponent: Value): Value =>
  given(alu, rounded(alu, 'multiply', formatOf(x), ...scaleFactors(alu.b, formatOf(x), taken(alu, x), exponent)));
const split = (alu: Alu, x: Value): ReturnType<typeof splitExponent> => splitExponent(alu.b, formatOf(x), taken(alu, x));
const biasedExponent = ({ b }: Alu, x: Value): Value => b.zext(b.lshr(floatAbs(b, x), formatOf(x).fractionBits), 32);

/** The 32-bit forms have no denormals in any mode. */
function estimate(alu: Alu, x: Value, compute: (x: Value) => Value): Value {
  return x.width === 32 ? flush(alu, compute(flush(alu, x))) : given(alu, compute(taken(alu, x)));
}

const reciprocal = (alu: Alu, source: Value): Value => estimate(alu, source, (x) => rounded(alu, 'divide', formatOf(x), power(x, 0), x));

const reciprocalRoot = (alu: Alu, source: Value): Value => estimate(alu, source, (x) => {
  const roomy = x.width === 64 ? QUAD : DOUBLE;
  const root = rounded(alu, 'sqrt', roomy, converted(alu, formatOf(x), roomy, x));
  return converted(alu, roomy, formatOf(x), rounded(alu, 'divide', roomy, constant(roomy.width, powerOfTwoBits(roomy, 0)), root));
});

/** Only quotients that need no scaling are followed. The others that are not special cases leave the input undecided. */
function divisionScale(alu: Alu, x: Value, denominator: Value, numerator: Value): Flagged {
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

function divisionFixup(alu: Alu, quotient: Value, ...operands: Value[]): Value {
  const { b } = alu;
  const format = formatOf(quotient);
  const [denominator, numerator] = operands.map((x) => taken(alu, x));
  const infinite = b.or(isFloatZero(b, denominator), isInfinite(b, format, numerator));
  const zero = b.or(isInfinite(b, format, denominator), isFloatZero(b, numerator));
  const overflowed = b.or(infinite, isNan(b, format, quotient));
  const magnitude = b.select(zero, constant(format.width, 0), b.select(overflowed, constant(format.width, infinityBits(format)), quotient));
  const invalid = b.or(eitherNan(alu, denominator, numerator), b.and(infinite, zero));
  return b.select(invalid, nan(quotient), given(alu, copySign(b, magnitude, b.xor(denominator, numerator))));
}

const { equal, greater, less, unordered } = Relation;
const RELATIONS = {
  F: 0, LT: less, EQ: equal, LE: less | equal, GT: greater, LG: less | greater, GE: greater | equal, O: less | equal | greater,
};
const NEGATIONS = { F: 'TRU', LT: 'NLT', EQ: 'NEQ', LE: 'NLE', GT: 'NGT', LG: 'NLG', GE: 'NGE', O: 'U' };

function compares(type: string): Operations {
  const test = (relations: number) =>
    operation(`b1 ${type} ${type}`, (alu, x, y) => compareFloats(alu.b, formatOf(x), relations, taken(alu, x), taken(alu, y)));
  return variants(Object.keys(RELATIONS) as (keyof typeof RELATIONS)[], (name) => ({
    [`V_CMP_${name}_${type.toUpperCase()}`]: test(RELATIONS[name]),
    [`V_CMP_${NEGATIONS[name]}_${type.toUpperCase()}`]: test(unordered | (RELATIONS.O & ~RELATIONS[name])),
  }));
}

const RECIPROCAL = { approximation: 'a reciprocal or root, which is taken as correctly rounded' };

function family(width: number): Operations {
  const [type, suffix] = [`f${width}`, `F${width}`];
  const integer = width === 16 ? 16 : 32;
  const fused = (alu: Alu, x: Value, y: Value, z: Value): Value => arithmetic(alu, 'fma', x, y, z);
  const subtract = uniform(type, 2, (alu, x, y) => arithmetic(alu, 'subtract', x, y));
  return {
    ...compares(type),
    [`V_CMP_CLASS_${suffix}`]: operation(`b1 ${type} b${integer}`, ({ b }, x, mask) => isInClass(b, formatOf(x), x, mask)),
    [`V_ADD_${suffix}`]: uniform(type, 2, (alu, x, y) => arithmetic(alu, 'add', x, y)),
    [`V_SUB_${suffix}`]: subtract,
    [`V_SUBREV_${suffix}`]: reversed(subtract),
    [`V_MUL_${suffix}`]: uniform(type, 2, (alu, x, y) => arithmetic(alu, 'multiply', x, y)),
    ...variants([['FMA', 'FMAC', fused], ['MAD', 'MAC', unfusedMultiplyAdd]] as const, ([name, accumulating, compute]) => ({
      [`V_${name}_${suffix}`]: uniform(type, 3, compute),
      [`V_${accumulating}_${suffix}`]: uniform(type, 3, compute, { accumulates: true }),
      // The literal stands where it is used, as a factor or as the addend.
      [`V_${name}MK_${suffix}`]: uniform(type, 3, compute),
      [`V_${name}AK_${suffix}`]: uniform(type, 3, compute),
    })),
    ...variants([['MIN', 'MAX', extreme], ['MINIMUM', 'MAXIMUM', strictExtreme]] as const, ([min, max, pick]) =>
      variants([[min, 'min', max, 'max'], [max, 'max', min, 'min']] as const, ([name, which, otherName, other]) => ({
        [`V_${name}_${suffix}`]: uniform(type, 2, (alu, x, y) => pick(alu, which, x, y)),
        [`V_${name}3_${suffix}`]: uniform(type, 3, (alu, x, y, z) => pick(alu, which, pick(alu, which, x, y), z)),
        [`V_${name}${otherName}_${suffix}`]: uniform(type, 3, (alu, x, y, z) => pick(alu, other, pick(alu, which, x, y), z)),
      }))),
    [`V_MED3_${suffix}`]: uniform(type, 3, median),
    ...variants([['TRUNC', 'towardZero'], ['CEIL', 'up'], ['FLOOR', 'down'], ['RNDNE', 'nearestEven']] as const, ([name, rounding]) => ({
      [`V_${name}_${suffix}`]: uniform(type, 1, (alu, x) => integral(alu, x, rounding)),
    })),
    [`V_FRACT_${suffix}`]: uniform(type, 1, (alu, x) => {
      const fraction = arithmetic(alu, 'subtract', x, integral(alu, x, 'down'));
      return alu.b.select(alu.b.eq(fraction, power(x, 0)), alu.b.sub(fraction, 1), fraction);
    }),
    [`V_LDEXP_${suffix}`]: operation(`${type} ${type} i${integer}`, scaled),
    [`V_FREXP_MANT_${suffix}`]: uniform(type, 1, (alu, x) => split(alu, x).fraction),
    [`V_FREXP_EXP_I${integer}_${suffix}`]: operation(`i${integer} ${type}`, (alu, x) => alu.b.zext(split(alu, x).exponent, integer)),
    [`V_RCP_${suffix}`]: uniform(type, 1, reciprocal, RECIPROCAL),
    [`V_RSQ_${suffix}`]: uniform(type, 1, reciprocalRoot, RECIPROCAL),
    [`V_SQRT_${suffix}`]: uniform(type, 1, (alu, source) => estimate(alu, source, (x) => rounded(alu, 'sqrt', formatOf(x), x)), RECIPROCAL),
    [`V_DIV_FIXUP_${suffix}`]: uniform(type, 3, divisionFixup),
    ...(width > 16 && {
      [`V_DIV_SCALE_${suffix}`]: uniform(type, 3, divisionScale),
      [`V_DIV_FMAS_${suffix}`]: uniform(type, 3, (alu, x, y, z) => {
        const { b, wave, lane } = alu;
        undecidedIf(b, b.and(wave.isActive(lane), wave.lanes.bitOf(wave.vcc, lane)), 'a float division needs scaling');
        return rounded(alu, 'fma', formatOf(x), x, y, z);
      }),
    }),
    ...variants([['U', false], ['I', true]] as const, ([letter, signed]) => {
      const whole = `${letter.toLowerCase()}${integer}`;
      return {
        [`V_CVT_${suffix}_${letter}${integer}`]: operation(`${type} ${whole}`, (alu, x) => fromInteger(alu, signed, formatOf({ width }), x)),
        [`V_CVT_${letter}${integer}_${suffix}`]: operation(`${whole} ${type}`, (alu, x) => toInteger(alu, signed, integer, x)),
      };
    }),
  };
}

const packing = (narrow: (alu: Alu, x: Value) => Value) =>
  operation('b32 f32 f32', (alu, x, y) => alu.b.concat(narrow(alu, y), narrow(alu, x)));
const legacyCompare = (alu: Alu, relations: number, x: Value, y: Value): Value =>
  alu.b.select(compareFloats(alu.b, FLOAT, relations, taken(alu, x), taken(alu, y)), x, y);

export const floatRows = (): Operations => ({
  ...variants([16, 32, 64], family),
  ...variants([[16, 32], [32, 16], [32, 64], [64, 32]], ([to, from]) => ({
    [`V_CVT_F${to}_F${from}`]: operation(`f${to} f${from}`, (alu, x) => convert(alu, x, formatOf({ width: to }))),
  })),
  ...variants([0, 1, 2, 3], (byte) => ({
    [`V_CVT_F32_UBYTE${byte}`]: operation('f32 u32', (alu, x) => fromInteger(alu, false, FLOAT, alu.b.zext(alu.b.extract(x, 8 * byte, 8), 32))),
  })),
  V_CVT_FLR_I32_F32: operation('i32 f32', (alu, x) => toInteger(alu, true, 32, integral(alu, x, 'down'))),
  V_CVT_PKRTZ_F16_F32: packing((alu, x) => convert(alu, x, HALF, 'towardZero')),
  V_CVT_PK_F16_F32: packing((alu, x) => convert(alu, x, HALF)),
  V_CVT_PK_BF16_F32: packing((alu, x) => converted(alu, FLOAT, BFLOAT, taken(alu, x))),
  V_PACK_B32_F16: operation('b32 f16 f16', (alu, x, y) => alu.b.join([x, y].map((half) => given(alu, taken(alu, half))))),
  S_CVT_HI_F32_F16: operation('f32 b32', (alu, x) => convert(alu, alu.b.extract(x, 16, 16), FLOAT)),
  V_RCP_IFLAG_F32: uniform('f32', 1, reciprocal, RECIPROCAL),
  V_MIN_NUM_F64: uniform('f64', 2, (alu, x, y) => extreme(alu, 'min', x, y)),
  V_MAX_NUM_F64: uniform('f64', 2, (alu, x, y) => extreme(alu, 'max', x, y)),
  V_MIN_LEGACY_F32: operation('b32 f32 f32', (alu, x, y) => legacyCompare(alu, less, x, y)),
  V_MAX_LEGACY_F32: operation('b32 f32 f32', (alu, x, y) => legacyCompare(alu, greater | equal, x, y)),
  V_MUL_LEGACY_F32: uniform('f32', 2, (alu, x, y) => {
    const hasZero = alu.b.or(isFloatZero(alu.b, taken(alu, x)), isFloatZero(alu.b, taken(alu, y)));
    return alu.b.select(hasZero, constant(32, 0), arithmetic(alu, 'multiply', x, y));
  }),
});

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
