// The results of libm's functions that Annex F of the C standard fixes, so that every library agrees on them.
import type { Builder } from '../../../../core/builder/builder.ts';
import { constant, FALSE } from '../../../../core/language/constant.ts';
import {
  compareFloats,
  floatAbs,
  floatSign,
  isFloatFinite,
  isFloatZero,
  isInfinite,
  isNan,
  isSignallingNan,
  powerOfTwoBits,
  Relation,
  signedZero,
} from '../../../../core/float/bits.ts';
import { arithmetic, conversion } from '../../../../core/float/operations.ts';
import { DOUBLE, type FloatFormat } from '../../../../core/float/formats.ts';
import type { Value } from '../../../../core/language/program.ts';
import { evaluateFloat, infinityBits, quietNanBits } from '../../../../core/float/softfloat.ts';

/** Of a list of these, the first that applies counts. */
export type Case = readonly [applies: Value, result: Value];

const view = new DataView(new ArrayBuffer(8));

export function toNumber(format: FloatFormat, bits: bigint): number {
  view.setBigUint64(0, evaluateFloat(conversion(format, DOUBLE), format.width, bits));
  return view.getFloat64(0);
}

export function bitsOfNumber(format: FloatFormat, value: number): bigint {
  if (Number.isNaN(value)) return quietNanBits(format);
  view.setFloat64(0, value);
  return evaluateFloat(conversion(DOUBLE, format), 64, view.getBigUint64(0));
}

export interface Specials {
  /** Outside these bounds, which belong to it, the result is a NaN. */
  readonly domain?: readonly [number, number];
  /** Arguments and their results. For an odd or even function, the negative ones follow. */
  readonly points?: readonly (readonly [number, number])[];
  readonly parity?: 'odd' | 'even';
}

export function unaryCases(b: Builder, format: FloatFormat, { domain, points = [], parity }: Specials, x: Value): Case[] {
  const number = (value: number): Value => constant(format.width, bitsOfNumber(format, value));
  const compared = (relation: number, value: number): Value => compareFloats(b, format, relation, x, number(value));
  const isOutside = domain ? b.or(compared(Relation.less, domain[0]), compared(Relation.greater, domain[1])) : FALSE;
  const atPoints = points.map(([argument, result]): Case => {
    const applies = b.eq(parity || argument === 0 ? floatAbs(b, x) : x, number(argument));
    const keepsSign = parity === 'odd' || (argument === 0 && result === 0);
    return [applies, keepsSign ? b.xor(number(result), signedZero(b, x)) : number(result)];
  });
  return [[b.or(isNan(b, format, x), isOutside), number(NaN)], ...atPoints];
}

/** Libraries differ on whether a signalling NaN may be ignored, so no case has one. */
function forQuietOperands(b: Builder, format: FloatFormat, x: Value, y: Value, cases: readonly Case[]): Case[] {
  const signals = b.or(isSignallingNan(b, format, x), isSignallingNan(b, format, y));
  return cases.map(([applies, result]) => [b.andNot(applies, signals), result]);
}

function nanCase(b: Builder, format: FloatFormat, x: Value, y: Value): Case {
  return [b.or(isNan(b, format, x), isNan(b, format, y)), constant(format.width, quietNanBits(format))];
}

export function powerCases(b: Builder, format: FloatFormat, x: Value, y: Value): Case[] {
  const [zero, one, half, infinity, nan] = [0, 1, 0.5, Infinity, NaN].map((n) => constant(format.width, bitsOfNumber(format, n)));
  const isWhole = (value: Value): Value => b.eq(b.float(arithmetic('roundToIntegral', format), value), value);
  const isOdd = b.andNot(isWhole(y), isWhole(b.float(arithmetic('multiply', format), y, half)));
  const grows = b.xor(b.ugt(floatAbs(b, x), one), floatSign(b, y));
  const limit = b.or(b.select(grows, infinity, zero), b.select(isOdd, signedZero(b, x), zero));
  return forQuietOperands(b, format, x, y, [
    [b.or(isFloatZero(b, y), b.eq(x, one)), one],
    nanCase(b, format, x, y),
    [b.and(b.eq(floatAbs(b, x), one), isInfinite(b, format, y)), one],
    [b.any(isFloatZero(b, x), isInfinite(b, format, x), isInfinite(b, format, y)), limit],
    [b.andNot(floatSign(b, x), isWhole(y)), nan],
  ]);
}

/** `llvm.powi` multiplies in any order. */
export function integerPowerCases(b: Builder, format: FloatFormat, x: Value, power: Value): Case[] {
  const one = constant(format.width, powerOfTwoBits(format, 0));
  return [[b.andNot(b.or(b.eq(power, 0), b.eq(x, one)), isNan(b, format, x)), one]];
}

function isFlat(b: Builder, format: FloatFormat, y: Value, x: Value): Value {
  return b.or(isFloatZero(b, y), b.and(isFloatFinite(b, format, y), isInfinite(b, format, x)));
}

export function angleCases(b: Builder, format: FloatFormat, y: Value, x: Value): Case[] {
  return [nanCase(b, format, x, y), [b.andNot(isFlat(b, format, y, x), floatSign(b, x)), signedZero(b, y)]];
}

/** Where `atan2` is half or a quarter of a turn, with the sign of `y`. Libraries may round that differently. */
export function axisAngles(b: Builder, format: FloatFormat, y: Value, x: Value): [applies: Value, angle: number][] {
  const isUpright = b.or(
    b.andNot(isFloatZero(b, x), isFloatZero(b, y)),
    b.and(isInfinite(b, format, y), isFloatFinite(b, format, x)),
  );
  return [
    [b.and(isFlat(b, format, y, x), floatSign(b, x)), Math.PI],
    [isUpright, Math.PI / 2],
  ];
}

export function distanceCases(b: Builder, format: FloatFormat, x: Value, y: Value): Case[] {
  return forQuietOperands(b, format, x, y, [
    [b.or(isInfinite(b, format, x), isInfinite(b, format, y)), constant(format.width, infinityBits(format))],
    nanCase(b, format, x, y),
    [b.or(isFloatZero(b, x), isFloatZero(b, y)), floatAbs(b, b.or(x, y))],
  ]);
}
