// The floating-point opcodes, as rows for each width.
import { constant } from '../../core/language/constant.ts';
import { compareFloats, isInClass, Relation } from '../../core/float/bits.ts';
import { BFLOAT, FLOAT, type FloatFormat, HALF } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { divisionFixup, divisionMultiplyAdd, divisionScale } from '../../model/gpu/division.ts';
import { cosine, exp2, log2, segmentOfTwoOverPi, sine } from '../../model/gpu/elementary.ts';
import { dotOfPairs, packByte, packNormalised, packTowardZero } from '../../model/gpu/packed-floats.ts';
import { reciprocal, reciprocalRoot, root } from '../../model/gpu/estimates.ts';
import {
  arithmetic,
  convert,
  converted,
  extreme,
  formatOf,
  fraction,
  fromInteger,
  given,
  integral,
  legacyProduct,
  median,
  power,
  scaled,
  split,
  strictExtreme,
  taken,
  toInteger,
  unfusedMultiplyAdd,
} from '../../model/gpu/float-unit.ts';
import { type Alu, type Operation, operation, type Operations, reversed, type Traits, uniform, variants } from './operation.ts';
import { hasFmac, hasMad } from './availability.ts';
import { e32, e64, from, fuzzed } from './fuzzed.ts';

const { equal, greater, less, unordered } = Relation;
const RELATIONS = {
  F: 0,
  EQ: equal,
  LT: less,
  LE: less | equal,
  GT: greater,
  LG: less | greater,
  GE: greater | equal,
  O: less | equal | greater,
};
const NEGATIONS = { F: 'TRU', LT: 'NLT', EQ: 'NEQ', LE: 'NLE', GT: 'NGT', LG: 'NLG', GE: 'NGE', O: 'U' };

const BINARY = [e32('float', 'v32 = F32 v32 <mode'), e64('float', 'v32 = negabs F32 negabs F32 clamp omod <mode')];
const BINARY_HALF = e64('half', 'v32 = negabs F16 negabs F16 clamp zero <mode', from(8, 10));
const COMPARE = e64('float', 'mask = negabs F32 negabs F32 zero <mode');

function compares(type: string): Operations {
  const test = (relations: number) =>
    operation(`b1 ${type} ${type}`, (alu, x, y) => compareFloats(alu.b, formatOf(x), relations, taken(alu, x), taken(alu, y)));
  const formsOf = (name: string) => type === 'f32' && !['F', 'LG', 'O'].includes(name) && COMPARE;
  return variants(Object.keys(RELATIONS) as (keyof typeof RELATIONS)[], (name) => ({
    [`V_CMP_${name}_${type.toUpperCase()}`]: fuzzed(test(RELATIONS[name]), formsOf(name)),
    [`V_CMP_${NEGATIONS[name]}_${type.toUpperCase()}`]: fuzzed(test(unordered | (RELATIONS.O & ~RELATIONS[name])), formsOf(name)),
  }));
}

const RECIPROCAL: Traits = { approximation: 'a reciprocal or root, which the hardware only estimates', grows: 'inexactly' };
const TRANSCENDENTAL: Traits = {
  approximation: 'a transcendental function, which the hardware only estimates',
  grows: 'inexactly',
};
export const LOOSELY_SPECIFIED: Traits = { approximation: 'an operation whose rounding the manuals leave open' };
const SUM: Traits = { grows: 'by sums' };
const PRODUCT: Traits = { grows: 'by products' };

function family(width: number): Operations {
  const [type, suffix] = [`f${width}`, `F${width}`];
  const integer = width === 16 ? 16 : 32;
  const fused = (alu: Alu, x: Value, y: Value, z: Value): Value => arithmetic(alu, 'fma', x, y, z);
  const subtract = uniform(type, 2, (alu, x, y) => arithmetic(alu, 'subtract', x, y), SUM);
  const [ofSingles, ofHalves] = [width === 32 && BINARY, width === 16 && BINARY_HALF];
  return {
    [`V_CMP_CLASS_${suffix}`]: operation(`b1 ${type} b${integer}`, ({ b }, x, mask) => isInClass(b, formatOf(x), x, mask)),
    [`V_ADD_${suffix}`]: fuzzed(
      uniform(type, 2, (alu, x, y) => arithmetic(alu, 'add', x, y), SUM),
      ofSingles,
      ofHalves,
    ),
    [`V_SUB_${suffix}`]: fuzzed(subtract, ofSingles),
    [`V_SUBREV_${suffix}`]: fuzzed(reversed(subtract), ofSingles),
    [`V_MUL_${suffix}`]: fuzzed(
      uniform(type, 2, (alu, x, y) => arithmetic(alu, 'multiply', x, y), PRODUCT),
      ofSingles,
      ofHalves,
    ),
    ...variants(
      [
        ['FMA', 'FMAC', fused, from(6), hasFmac],
        ['MAD', 'MAC', unfusedMultiplyAdd, hasMad, hasMad],
      ] as const,
      ([name, accumulating, compute, isOn, accumulatesOn]) => ({
        [`V_${name}_${suffix}`]: fuzzed(
          uniform(type, 3, compute, PRODUCT),
          width === 32 && e64('float', 'v32 = negabs F32 negabs F32 negabs F32 clamp omod <mode', isOn),
        ),
        [`V_${accumulating}_${suffix}`]: fuzzed(
          uniform(type, 3, compute, { ...PRODUCT, accumulates: true }),
          width === 32 && e64('float', 'v32 = negabs F32 negabs F32 zero v32 clamp omod <mode', accumulatesOn),
        ),
        // The literal stands where it is used, as a factor or as the addend.
        [`V_${name}MK_${suffix}`]: uniform(type, 3, compute, { ...PRODUCT, keepsOtherHalf: true }),
        [`V_${name}AK_${suffix}`]: uniform(type, 3, compute, { ...PRODUCT, keepsOtherHalf: true }),
      }),
    ),
    ...variants(
      [
        ['MIN', 'MAX', extreme],
        ['MINIMUM', 'MAXIMUM', strictExtreme],
      ] as const,
      ([min, max, pick]) =>
        variants(
          [
            [min, 'min', max, 'max'],
            [max, 'max', min, 'min'],
          ] as const,
          ([name, which, otherName, other]) => ({
            [`V_${name}_${suffix}`]: fuzzed(
              uniform(type, 2, (alu, x, y) => pick(alu, which, x, y)),
              pick === extreme && ofSingles,
              name === 'MAX' && ofHalves,
            ),
            [`V_${name}3_${suffix}`]: uniform(type, 3, (alu, x, y, z) => pick(alu, which, pick(alu, which, x, y), z)),
            [`V_${name}${otherName}_${suffix}`]: uniform(type, 3, (alu, x, y, z) => pick(alu, other, pick(alu, which, x, y), z)),
          }),
        ),
    ),
    ...compares(type),
    [`V_MED3_${suffix}`]: uniform(type, 3, median),
    ...variants(
      [
        ['TRUNC', 'towardZero'],
        ['CEIL', 'up'],
        ['FLOOR', 'down'],
        ['RNDNE', 'nearestEven'],
      ] as const,
      ([name, rounding]) => ({ [`V_${name}_${suffix}`]: uniform(type, 1, (alu, x) => integral(alu, x, rounding)) }),
    ),
    [`V_FRACT_${suffix}`]: uniform(type, 1, fraction),
    [`V_LDEXP_${suffix}`]: operation(`${type} ${type} i${integer}`, scaled),
    [`V_FREXP_MANT_${suffix}`]: uniform(type, 1, (alu, x) => split(alu, x).fraction),
    [`V_FREXP_EXP_I${integer}_${suffix}`]: operation(`i${integer} ${type}`, (alu, x) =>
      alu.b.zext(split(alu, x).exponent, integer),
    ),
    [`V_RCP_${suffix}`]: uniform(type, 1, reciprocal, RECIPROCAL),
    [`V_RSQ_${suffix}`]: uniform(type, 1, reciprocalRoot, RECIPROCAL),
    [`V_SQRT_${suffix}`]: uniform(type, 1, root, RECIPROCAL),
    ...(width < 64 && {
      [`V_EXP_${suffix}`]: uniform(type, 1, exp2, TRANSCENDENTAL),
      [`V_LOG_${suffix}`]: uniform(type, 1, log2, TRANSCENDENTAL),
      [`V_SIN_${suffix}`]: uniform(type, 1, sine, TRANSCENDENTAL),
      [`V_COS_${suffix}`]: uniform(type, 1, cosine, TRANSCENDENTAL),
    }),
    [`V_DIV_FIXUP_${suffix}`]: uniform(type, 3, divisionFixup),
    ...(width > 16 && {
      [`V_DIV_SCALE_${suffix}`]: uniform(type, 3, divisionScale),
      [`V_DIV_FMAS_${suffix}`]: uniform(type, 3, (alu, x, y, z) =>
        divisionMultiplyAdd(alu, x, y, z, alu.wave.lanes.bitOf(alu.wave.vcc, alu.lane)),
      ),
    }),
    ...variants(
      [
        ['U', false],
        ['I', true],
      ] as const,
      ([letter, signed]) => {
        const whole = `${letter.toLowerCase()}${integer}`;
        return {
          [`V_CVT_${suffix}_${letter}${integer}`]: operation(`${type} ${whole}`, (alu, x) =>
            fromInteger(alu, signed, formatOf({ width }), x),
          ),
          [`V_CVT_${letter}${integer}_${suffix}`]: operation(`${whole} ${type}`, (alu, x) => toInteger(alu, signed, integer, x)),
        };
      },
    ),
  };
}

const packing = (packs: FloatFormat, narrow: (alu: Alu, x: Value) => Value) =>
  operation('b32 f32 f32', (alu, x, y) => alu.b.concat(narrow(alu, y), narrow(alu, x)), { packs });
const legacyCompare = (alu: Alu, relations: number, x: Value, y: Value): Value =>
  alu.b.select(compareFloats(alu.b, FLOAT, relations, taken(alu, x), taken(alu, y)), x, y);

export const dotOfFloats = (format: FloatFormat): Operation =>
  operation('f32 b32 b32 f32', (alu, x, y, z) => dotOfPairs(alu, format, x, y, z), LOOSELY_SPECIFIED);

export const floatRows = (): Operations => ({
  ...variants([16, 32, 64], family),
  ...variants(
    [
      [16, 32],
      [32, 16],
      [32, 64],
      [64, 32],
    ],
    ([to, from]) => ({
      [`V_CVT_F${to}_F${from}`]: operation(`f${to} f${from}`, (alu, x) => convert(alu, x, formatOf({ width: to })), {
        grows: 'not',
      }),
    }),
  ),
  ...variants([0, 1, 2, 3], (byte) => ({
    [`V_CVT_F32_UBYTE${byte}`]: operation('f32 u32', (alu, x) =>
      fromInteger(alu, false, FLOAT, alu.b.zext(alu.b.extract(x, 8 * byte, 8), 32)),
    ),
  })),
  V_CVT_OFF_F32_I4: fuzzed(
    operation('f32 i32', (alu, x) => {
      const sixteenths = fromInteger(alu, true, FLOAT, alu.b.sext(alu.b.zext(x, 4), 32));
      return arithmetic(alu, 'multiply', sixteenths, power(x, -4));
    }),
    e32('float', 'v32 = I32'),
  ),
  V_CVT_FLR_I32_F32: operation('i32 f32', (alu, x) => toInteger(alu, true, 32, integral(alu, x, 'down'))),
  V_CVT_PKRTZ_F16_F32: operation('b32 f32 f32', packTowardZero, { packs: HALF }),
  V_CVT_PK_F16_F32: packing(HALF, (alu, x) => convert(alu, x, HALF)),
  V_CVT_PK_BF16_F32: packing(BFLOAT, (alu, x) => converted(alu, FLOAT, BFLOAT, taken(alu, x))),
  V_PACK_B32_F16: operation('b32 f16 f16', (alu, x, y) => alu.b.join([x, y].map((half) => given(alu, taken(alu, half))))),
  S_CVT_HI_F32_F16: operation('f32 b32', (alu, x) => convert(alu, alu.b.extract(x, 16, 16), FLOAT)),
  V_RCP_IFLAG_F32: uniform('f32', 1, reciprocal, RECIPROCAL),
  V_MIN_NUM_F64: uniform('f64', 2, (alu, x, y) => extreme(alu, 'min', x, y)),
  V_MAX_NUM_F64: uniform('f64', 2, (alu, x, y) => extreme(alu, 'max', x, y)),
  V_MIN_LEGACY_F32: operation('b32 f32 f32', (alu, x, y) => legacyCompare(alu, less, x, y)),
  V_MAX_LEGACY_F32: operation('b32 f32 f32', (alu, x, y) => legacyCompare(alu, greater | equal, x, y)),
  V_MUL_LEGACY_F32: uniform('f32', 2, legacyProduct),
  V_FMA_LEGACY_F32: uniform('f32', 3, legacyProduct),
  V_FMAC_LEGACY_F32: uniform('f32', 3, legacyProduct, { accumulates: true }),
  V_TRIG_PREOP_F64: operation('f64 f64 u32', segmentOfTwoOverPi),
  V_CVT_F32_BF16: operation('f32 b16', ({ b }, x) => b.concat(x, constant(16, 0))),
  V_CVT_PK_U8_F32: operation('u32 f32 u32 u32', packByte, LOOSELY_SPECIFIED),
  ...variants(['f16', 'f32'], (type) =>
    variants(['I', 'U'], (letter) => ({
      [`V_CVT_PKNORM_${letter}16_${type.toUpperCase()}`]: operation(
        `u32 ${type} ${type}`,
        (alu, x, y) => packNormalised(alu, letter === 'I', x, y),
        LOOSELY_SPECIFIED,
      ),
    })),
  ),
  V_DOT2C_F32_F16: { ...dotOfFloats(HALF), accumulates: true },
  V_DOT2C_F32_BF16: { ...dotOfFloats(BFLOAT), accumulates: true },
});
