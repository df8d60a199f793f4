// What AMDGPU's float unit computes for one lane, be it for an opcode or an intrinsic. Rounding is to nearest even, and a NaN
// that arithmetic makes is the default one.
import type { Builder } from '../../core/builder/builder.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import { flushDenormal, isFloatZero, isNan, isSignallingNan, powerOfTwoBits, totalLess } from '../../core/float/bits.ts';
import * as operations from '../../core/float/operations.ts';
import { scaleFactors, splitExponent } from '../../core/float/scale.ts';
import { DOUBLE, FLOAT, type FloatFormat, HALF, type Rounding } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { quietNanBits } from '../../core/float/softfloat.ts';
import type { Side } from '../setting.ts';

export interface Denormals {
  readonly input: boolean;
  readonly output: boolean;
}

export interface FloatMode {
  /** Minimum and maximum turn a signalling NaN into a quiet one. */
  readonly ieee: boolean;
  /** Clamping turns NaN into zero. */
  readonly dx10Clamp: boolean;
  /** The same settings do not mean the same on all GPUs. */
  readonly gpu: { readonly name: string; readonly generation: number };
  /** Which are kept, for 32-bit floats and for the others. */
  readonly single: Denormals;
  readonly others: Denormals;
  /** Two bits for 32-bit floats and two for the others, as in MODE. With 0 all round to the nearest. */
  readonly rounding: number;
}

export const quietsNans = ({ ieee, gpu }: FloatMode): boolean => ieee || gpu.generation >= 12;

export interface FloatUnit {
  readonly b: Builder;
  readonly wave: { readonly side: Side; readonly mode: FloatMode };
}

export function formatOf({ width }: { width: number }): FloatFormat {
  if (width === 16) return HALF;
  return width === 32 ? FLOAT : DOUBLE;
}

export const power = (x: Value, exponent: number): Value => constant(x.width, powerOfTwoBits(formatOf(x), exponent));
export const nan = (x: Value): Value => constant(x.width, quietNanBits(formatOf(x)));
export const flush = ({ b }: FloatUnit, x: Value): Value => flushDenormal(b, formatOf(x), x);
export const eitherNan = ({ b }: FloatUnit, ...values: Value[]): Value => b.any(...values.map((x) => isNan(b, formatOf(x), x)));

/** The quiet NaN of another format with the sign and the leading payload of `x`. */
export function resizedNan(b: Builder, x: Value, format: FloatFormat): Value {
  const gained = format.fractionBits - formatOf(x).fractionBits;
  const payload = gained >= 0 ? b.shl(b.zext(x, format.width), gained) : b.zext(b.lshr(x, -gained), format.width);
  return b.concat(b.isNegative(x), b.zext(b.or(payload, quietNanBits(format)), format.width - 1));
}

function denormalsOf({ wave: { mode } }: FloatUnit, x: Value): Denormals {
  return x.width === 32 ? mode.single : mode.others;
}

export const taken = (alu: FloatUnit, x: Value): Value => (denormalsOf(alu, x).input ? x : flush(alu, x));
export const given = (alu: FloatUnit, x: Value): Value => (denormalsOf(alu, x).output ? x : flush(alu, x));

type Arithmetic = 'add' | 'subtract' | 'multiply' | 'divide' | 'fma' | 'sqrt';

const ROUNDINGS = ['nearestEven', 'up', 'down', 'towardZero'] as const;
const roundingOf = ({ rounding }: FloatMode, { width }: FloatFormat): Rounding =>
  ROUNDINGS[(width === 32 ? rounding : rounding >> 2) & 3];

export function rounded({ b, wave: { mode } }: FloatUnit, kind: Arithmetic, format: FloatFormat, ...[x, y, z]: Value[]): Value {
  return b.float(operations.arithmetic(kind, format, roundingOf(mode, format)), x, y, z);
}

export function arithmetic(alu: FloatUnit, kind: Arithmetic, ...sources: Value[]): Value {
  return given(alu, rounded(alu, kind, formatOf(sources[0]), ...sources.map((x) => taken(alu, x))));
}

export function converted(
  { b }: FloatUnit,
  from: FloatFormat,
  format: FloatFormat,
  x: Value,
  rounding: Rounding = 'nearestEven',
): Value {
  return b.float(operations.conversion(from, format, rounding), x);
}

export function convert(alu: FloatUnit, x: Value, format: FloatFormat, rounding?: Rounding): Value {
  return given(alu, converted(alu, formatOf(x), format, taken(alu, x), rounding));
}

export const integral = (alu: FloatUnit, x: Value, rounding: Rounding): Value =>
  alu.b.float(operations.arithmetic('roundToIntegral', formatOf(x), rounding), taken(alu, x));
export const toInteger = ({ b }: FloatUnit, signed: boolean, width: number, x: Value): Value =>
  b.float(operations.toInteger(signed, formatOf(x), width), x);
export const fromInteger = ({ b }: FloatUnit, signed: boolean, format: FloatFormat, x: Value): Value =>
  b.float(operations.fromInteger(signed, format), x);

/** Rounds twice, and never has denormals. */
export function unfusedMultiplyAdd(alu: FloatUnit, x: Value, y: Value, z: Value): Value {
  const step = (kind: Arithmetic, ...sources: Value[]): Value =>
    flush(alu, rounded(alu, kind, formatOf(x), ...sources.map((source) => flush(alu, source))));
  return step('add', step('multiply', x, y), z);
}

type Extreme = 'min' | 'max';

function ordered(alu: FloatUnit, which: Extreme, x: Value, y: Value): Value {
  // Before gfx9 these opcodes pass denormals in any mode.
  const [first, second] = alu.wave.mode.gpu.generation < 9 ? [x, y] : [x, y].map((source) => given(alu, taken(alu, source)));
  return alu.b.select(which === 'min' ? totalLess(alu.b, first, second) : totalLess(alu.b, second, first), first, second);
}

/** Prefers a number to a NaN. */
export function extreme(alu: FloatUnit, which: Extreme, x: Value, y: Value): Value {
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
export const strictExtreme = (alu: FloatUnit, which: Extreme, x: Value, y: Value): Value =>
  alu.b.select(eitherNan(alu, x, y), nan(x), ordered(alu, which, x, y));

export function median(alu: FloatUnit, x: Value, y: Value, z: Value): Value {
  const middle = ordered(alu, 'max', ordered(alu, 'min', x, y), ordered(alu, 'min', ordered(alu, 'max', x, y), z));
  return alu.b.select(eitherNan(alu, x, y, z), extreme(alu, 'min', extreme(alu, 'min', x, y), z), middle);
}

export const scaled = (alu: FloatUnit, x: Value, exponent: Value): Value =>
  given(alu, rounded(alu, 'multiply', formatOf(x), ...scaleFactors(alu.b, formatOf(x), taken(alu, x), exponent)));
export const split = (alu: FloatUnit, x: Value): ReturnType<typeof splitExponent> =>
  splitExponent(alu.b, formatOf(x), taken(alu, x));

/** `x - floor(x)`, held below 1. */
export function fraction(alu: FloatUnit, x: Value): Value {
  const difference = arithmetic(alu, 'subtract', x, integral(alu, x, 'down'));
  return alu.b.select(alu.b.eq(difference, power(x, 0)), alu.b.sub(difference, 1), difference);
}

/** By the rules of Direct3D 9, zero times anything is +0. With an addend, that is then the result. */
export function legacyProduct(alu: FloatUnit, x: Value, y: Value, addend?: Value): Value {
  const { b } = alu;
  const hasZero = b.or(isFloatZero(b, taken(alu, x)), isFloatZero(b, taken(alu, y)));
  const [first, second] = [x, y].map((factor) => b.select(hasZero, constant(32, 0), factor));
  return addend ? arithmetic(alu, 'fma', first, second, addend) : arithmetic(alu, 'multiply', first, second);
}

/** Before gfx12, omod does nothing in IEEE mode, nor where a result may be denormal. */
function heedsOutputModifier({ wave: { mode } }: FloatUnit, keepsDenormals: boolean): boolean {
  return mode.gpu.generation >= 12 || !(mode.ieee || keepsDenormals);
}

/** omod 1, 2 and 3 multiply by 2, 4 and 0.5. It gives no denormal, and takes a zero or a denormal for +0. */
export function withOutputModifier(alu: FloatUnit, x: Value, modifier: number, alwaysFlushes = false): Value {
  if (modifier === 0 || !heedsOutputModifier(alu, denormalsOf(alu, x).output && !alwaysFlushes)) return x;
  const product = rounded(alu, 'multiply', formatOf(x), x, power(x, modifier === 3 ? -1 : modifier));
  return alu.b.select(isFloatZero(alu.b, flush(alu, x)), constant(x.width, 0), flush(alu, product));
}

/** To the range from +0 to 1. */
export function clamped(alu: FloatUnit, x: Value): Value {
  const { b, wave } = alu;
  return b.select(eitherNan(alu, x), wave.mode.dx10Clamp ? constant(x.width, 0) : x, b.smin(b.smax(x, 0), power(x, 0)));
}
