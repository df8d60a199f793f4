// Floats of 8, 6 and 4 bits, and the conversions that AMDGPU has for them.
import { type Builder, routine } from '../../core/builder/builder.ts';
import { floatAbs, floatSign, isInfinite, isNan } from '../../core/float/bits.ts';
import { DOUBLE, type FloatFormat } from '../../core/float/formats.ts';
import { fromInteger, toInteger } from '../../core/float/operations.ts';
import { constant, FALSE, isZero } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { double, fromDouble, nearestWhole, over, times, toDouble, twoToThe } from './doubles.ts';
import type { FloatMode, FloatUnit } from './float-unit.ts';
import { saturates } from './saturation.ts';

export interface Minifloat {
  readonly width: number;
  /** The bits of the largest number. */
  readonly largest: number;
  /** Exact. */
  readonly toDouble: (b: Builder, bits: Value) => Value;
  /** Rounds to the nearest. What is too large becomes an infinity, or else a NaN. */
  readonly fromDouble: (b: Builder, x: Value) => Value;
}

interface Encoding {
  readonly width: number;
  readonly fractionBits: number;
  readonly bias: number;
  /** The magnitude of the largest number. Those above it are NaNs, but for the infinity. */
  readonly largest: number;
  readonly infinity?: number;
  /** It has one zero, and the bits of -0 are its one NaN. */
  readonly hasUnsignedZero?: boolean;
}

function decode(b: Builder, { width, fractionBits, bias, largest, infinity, hasUnsignedZero }: Encoding, bits: Value): Value {
  const magnitude = b.zext(floatAbs(b, bits), 32);
  const exponent = b.umax(b.lshr(magnitude, fractionBits), 1);
  const digits = b.sub(magnitude, b.shl(b.sub(exponent, 1), fractionBits));
  const size = times(b, b.float(fromInteger(false, DOUBLE), digits), twoToThe(b, b.sub(exponent, bias + fractionBits)));
  const special = b.select(infinity ? b.eq(magnitude, infinity) : FALSE, double(Infinity), double(NaN));
  const isSpecial = hasUnsignedZero ? b.eq(bits, 1 << (width - 1)) : b.ugt(magnitude, largest);
  return b.concat(floatSign(b, bits), b.zext(b.select(isSpecial, special, size), 63));
}

function encode(b: Builder, { width, fractionBits, bias, largest, infinity, hasUnsignedZero }: Encoding, x: Value): Value {
  const size = b.umin(floatAbs(b, x), double(2 ** 20));
  const exponent = b.smax(b.sub(b.zext(b.lshr(size, DOUBLE.fractionBits), 32), 1023 - bias), 1);
  const digits = nearestWhole(b, over(b, size, twoToThe(b, b.sub(exponent, bias + fractionBits))));
  const magnitude = b.add(b.float(toInteger(false, DOUBLE, 32), digits), b.shl(b.sub(exponent, 1), fractionBits));
  const overflows = b.or(b.ugt(magnitude, largest), isInfinite(b, DOUBLE, x));
  if (hasUnsignedZero) {
    const number = b.concat(b.and(floatSign(b, x), b.ne(magnitude, 0)), b.zext(magnitude, width - 1));
    return b.select(overflows, constant(width, 1 << (width - 1)), number);
  }
  const special = b.select(isNan(b, DOUBLE, x), constant(32, -1), infinity ?? -1);
  return b.concat(floatSign(b, x), b.zext(b.select(overflows, special, magnitude), width - 1));
}

function minifloat(name: string, encoding: Encoding): Minifloat {
  const { width, largest } = encoding;
  const widen = routine({ name: `from ${name}`, parameters: [width], results: [64] }, (b, bits) => [decode(b, encoding, bits)]);
  const narrow = routine({ name: `to ${name}`, parameters: [64], results: [width] }, (b, x) => [encode(b, encoding, x)]);
  return { width, largest, toDouble: (b, bits) => b.call(widen(), bits)[0], fromDouble: (b, x) => b.call(narrow(), x)[0] };
}

/** Those of the Open Compute Project, by AMD's names. */
const OPEN_FORMATS = {
  fp8: minifloat('E4M3', { width: 8, fractionBits: 3, bias: 7, largest: 0x7e }),
  bf8: minifloat('E5M2', { width: 8, fractionBits: 2, bias: 15, largest: 0x7b, infinity: 0x7c }),
  fp6: minifloat('E2M3', { width: 6, fractionBits: 3, bias: 1, largest: 0x1f }),
  bf6: minifloat('E3M2', { width: 6, fractionBits: 2, bias: 3, largest: 0x1f }),
  fp4: minifloat('E2M1', { width: 4, fractionBits: 1, bias: 1, largest: 7 }),
};

const CDNA3_FORMATS = {
  ...OPEN_FORMATS,
  fp8: minifloat('E4M3FNUZ', { width: 8, fractionBits: 3, bias: 8, largest: 0x7f, hasUnsignedZero: true }),
  bf8: minifloat('E5M2FNUZ', { width: 8, fractionBits: 2, bias: 16, largest: 0x7f, hasUnsignedZero: true }),
};

export type MinifloatName = keyof typeof OPEN_FORMATS;

export const isMinifloatName = (name: string): name is MinifloatName => Object.hasOwn(OPEN_FORMATS, name);

export function minifloatOn({ gpu }: FloatMode, name: MinifloatName): Minifloat {
  return (/^gfx94.$/.test(gpu.name) ? CDNA3_FORMATS : OPEN_FORMATS)[name];
}

/** A scale is a power of two in eight bits, of which the last pattern is a NaN. */
export function scaleFactor(b: Builder, bits: Value): Value {
  return b.select(b.eq(bits, 0xff), double(NaN), twoToThe(b, b.sub(b.zext(bits, 32), 127)));
}

/** Of a 32-bit float that serves as a scale, only the exponent counts. */
const factorOf = (b: Builder, scale: Value | undefined): Value => (scale ? scaleFactor(b, b.extract(scale, 23, 8)) : double(1));

export interface Conversion {
  readonly small: MinifloatName;
  readonly large: FloatFormat;
  /** How many floats it converts at once. */
  readonly count: number;
}

/** `field` says which group of `count` small floats in the word is meant. */
export function unpackMinifloats({ b, wave }: FloatUnit, how: Conversion, word: Value, field: number, scale?: Value): Value {
  const format = minifloatOn(wave.mode, how.small);
  const size = how.count * format.width;
  const parts = b.split(b.extract(word, (field * size) % 32, size), format.width);
  return b.join(parts.map((part) => fromDouble(b, how.large, times(b, format.toDouble(b, part), factorOf(b, scale)))));
}

export function packMinifloats({ b, wave }: FloatUnit, how: Conversion, floats: Value, scale?: Value): Value {
  const format = minifloatOn(wave.mode, how.small);
  const parts = b.split(floats, how.large.width);
  const isSaturating = saturates(b, wave.side);
  const limited = (x: Value): Value => {
    if (isZero(isSaturating)) return x;
    const size = b.umin(floatAbs(b, x), format.toDouble(b, constant(format.width, format.largest)));
    return b.select(b.andNot(isSaturating, isNan(b, DOUBLE, x)), b.concat(floatSign(b, x), b.zext(size, 63)), x);
  };
  return b.join(parts.map((part) => format.fromDouble(b, limited(over(b, toDouble(b, how.large, part), factorOf(b, scale))))));
}
