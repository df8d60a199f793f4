// What a constant may stand for. At `i32`, 31 may be the width less one, or just 31.
import type { FloatFormat } from '../../../core/float/formats.ts';
import { evaluateFloat, infinityBits, quietNanBits } from '../../../core/float/softfloat.ts';
import { allOnes, signBit, toSigned, wrap } from '../../../core/integer/bits.ts';
import { formatOf } from '../../../llvm/lower/values/float/formats.ts';
import { type Type, widthOf } from '../../../llvm/types.ts';
import type { NumberType } from './survey.ts';

export interface Meaning {
  readonly name: string;
  /**
   * `plain` constants mean the same at every type. A `landmark` is a place in its type. A `number` keeps its value, and may
   * have been worked out from other constants or from the type.
   */
  readonly kind: 'plain' | 'landmark' | 'number';
  /** The bits, where `retype` gives the new type for each old one. Undefined if that type has no such constant. */
  readonly at: (retype: (type: Type) => Type) => bigint | undefined;
}

type Formula<Of> = (of: Of) => bigint | undefined;
type Formulas<Of> = Readonly<Record<string, Formula<Of>>>;

const ofHalf =
  (formula: Formula<number>): Formula<number> =>
  (width) =>
    width % 2 === 0 ? formula(width / 2) : undefined;

const LIMITS: Formulas<number> = {
  'the sign bit': signBit,
  'the greatest signed value': (width) => signBit(width) - 1n,
  'the width': BigInt,
  'the width - 1': (width) => BigInt(width - 1),
  'the width + 1': (width) => BigInt(width + 1),
  'the width - 2': (width) => BigInt(width - 2),
  'the sign bit + 1': (width) => signBit(width) + 1n,
  'the greatest signed value - 1': (width) => signBit(width) - 2n,
  'the bit below the sign': (width) => (width > 1 ? signBit(width - 1) : undefined),
  'minus the width': (width) => wrap(width, BigInt(-width)),
  'half the width': ofHalf(BigInt),
  'the low half': ofHalf(allOnes),
  'the high half': ofHalf((half) => allOnes(half) << BigInt(half)),
  'the bit above the low half': ofHalf((half) => allOnes(half) + 1n),
  'log2 of the width': (width) => (Number.isInteger(Math.log2(width)) ? BigInt(Math.log2(width)) : undefined),
};

/** For a constant that speaks of a narrower type, as a mask after `zext` does. */
const LIMITS_OF_NARROWER: Formulas<number> = {
  'all ones': allOnes,
  'one above all ones': (width) => allOnes(width) + 1n,
  'minus all ones - 1': (width) => ~allOnes(width),
  'the sign bit': signBit,
  'the least signed value': (width) => -signBit(width),
  'the greatest signed value': (width) => signBit(width) - 1n,
  'the width': BigInt,
  'the width - 1': (width) => BigInt(width - 1),
};

const biasOf = ({ exponentBits }: FloatFormat): bigint => allOnes(exponentBits - 1);
const powerOfTwo = (format: FloatFormat, exponent: number): bigint =>
  (biasOf(format) + BigInt(exponent)) << BigInt(format.fractionBits);

/** Without the sign. */
const FLOAT_LIMITS: Formulas<FloatFormat> = {
  'the greatest finite value': (format) => infinityBits(format) - 1n,
  'the least normal value': ({ fractionBits }) => allOnes(fractionBits) + 1n,
  'the greatest denormal': ({ fractionBits }) => allOnes(fractionBits),
  'the least denormal': () => 1n,
  epsilon: (format) => powerOfTwo(format, -format.fractionBits),
  '1 / epsilon': (format) => powerOfTwo(format, format.fractionBits),
  '2 / epsilon': (format) => powerOfTwo(format, format.fractionBits + 1),
};

/** For integers that hold the bits of a float. */
const FLOAT_FIELDS: Formulas<FloatFormat> = {
  ...FLOAT_LIMITS,
  'the exponent field': infinityBits,
  'the quiet NaN': quietNanBits,
  'the bits of one': (format) => powerOfTwo(format, 0),
  'the number of fraction bits': ({ fractionBits }) => BigInt(fractionBits),
  'the bias': biasOf,
  'the greatest exponent': ({ exponentBits }) => allOnes(exponentBits),
};

const same = (type: Type): Type => type;

function integerMeanings(type: NumberType, bits: bigint, others: readonly NumberType[], isShiftAmount: boolean): Meaning[] {
  const signed = toSigned(type.width, bits);
  if (signed >= -1n && signed <= 1n)
    return [{ name: String(signed), kind: 'plain', at: (retype) => wrap(widthOf(retype(type)), signed) }];

  function meaning(name: string, kind: Meaning['kind'], value: Meaning['at'], isSigned = false): Meaning {
    const at: Meaning['at'] = (retype) => {
      const [width, wanted] = [widthOf(retype(type)), value(retype)];
      if (wanted === undefined || (isShiftAmount && (wanted < 0n || wanted >= width))) return undefined;
      const fits = toSigned(width, wanted) === wanted || (!isSigned && wrap(width, wanted) === wanted);
      return fits ? wrap(width, wanted) : undefined;
    };
    return { name, kind, at };
  }
  function landmarks<Of>(formulas: Formulas<Of>, suffix: string, of: (retype: typeof same) => Of): Meaning[] {
    return Object.entries(formulas).map(([name, formula]) => meaning(name + suffix, 'landmark', (retype) => formula(of(retype))));
  }
  function landmarksOf(other: NumberType): Meaning[] {
    const suffix = ` of ${other.text}`;
    if (other.kind === 'float')
      return other.name === 'ppc_fp128' ? [] : landmarks(FLOAT_FIELDS, suffix, (retype) => formatOf(retype(other))!);
    const gap: Meaning['at'] = (retype) => BigInt(widthOf(retype(type)) - widthOf(retype(other)));
    return [
      ...landmarks(LIMITS_OF_NARROWER, suffix, (retype) => widthOf(retype(other))),
      meaning(`the width less that${suffix}`, 'landmark', gap),
    ];
  }

  const shortfall = BigInt(type.width) - bits;
  const isNearWidth = shortfall > 2n && shortfall < bits;
  const meanings = [
    ...landmarks(LIMITS, '', (retype) => widthOf(retype(type))),
    ...others.filter(({ text }) => text !== type.text).flatMap(landmarksOf),
    // Doubling and halving are the same at every width.
    meaning(String(signed), signed === 2n || signed === -2n ? 'landmark' : 'number', () => signed, true),
    ...(signed < 0n ? [meaning(String(bits), 'number', () => bits)] : []),
    ...(isNearWidth
      ? [meaning(`the width - ${shortfall}`, 'number', (retype) => BigInt(widthOf(retype(type))) - shortfall)]
      : []),
  ];
  const fitting = meanings.filter(({ at }) => at(same) === bits);
  // Only a shift by too much is left without one.
  return fitting.length > 0 ? fitting : [{ name: String(bits), kind: 'number', at: () => undefined }];
}

/** An x86_fp80 stores its leading bit, which the core's format leaves out. */
function magnitudeIn(type: Type, bits: bigint): bigint {
  const magnitude = wrap(widthOf(type) - 1, bits);
  return type.text === 'x86_fp80' ? ((magnitude >> 64n) << 63n) | wrap(63, magnitude) : magnitude;
}

function floatBits(type: Type, isNegative: boolean, magnitude: bigint): bigint {
  const sign = isNegative ? signBit(widthOf(type)) : 0n;
  if (type.text !== 'x86_fp80') return sign | magnitude;
  const exponent = magnitude >> 63n;
  return sign | (exponent << 64n) | (exponent === 0n ? 0n : signBit(64)) | wrap(63, magnitude);
}

function floatMeanings(type: NumberType, bits: bigint): Meaning[] {
  if (type.text === 'ppc_fp128') return [{ name: 'itself', kind: 'number', at: () => bits }];
  const [given, magnitude] = [formatOf(type)!, magnitudeIn(type, bits)];
  function meaning(name: string, kind: Meaning['kind'], formula: Formula<FloatFormat>): Meaning {
    const at: Meaning['at'] = (retype) => {
      if (retype(type).text === type.text) return bits;
      const wanted = formula(formatOf(retype(type))!);
      return wanted === undefined ? undefined : floatBits(retype(type), bits >= signBit(type.width), wanted);
    };
    return { name, kind, at };
  }
  const convert = (value: bigint, from: FloatFormat, format: FloatFormat): bigint =>
    evaluateFloat({ kind: 'convert', from, format, rounding: 'nearestEven' }, format.width, value);
  const exactly: Formula<FloatFormat> = (format) => {
    const converted = convert(magnitude, given, format);
    return convert(converted, format, given) === magnitude ? converted : undefined;
  };

  if (magnitude > infinityBits(given)) {
    if (magnitude === quietNanBits(given)) return [meaning('NaN', 'plain', quietNanBits)];
    const isQuiet = magnitude > quietNanBits(given);
    return [meaning('a NaN', 'number', (format) => (isQuiet ? quietNanBits(format) : infinityBits(format)) + 1n)];
  }
  const plain = [0n, infinityBits(given), ...[-1, 0, 1].map((exponent) => powerOfTwo(given, exponent))];
  if (plain.includes(magnitude)) return [meaning('itself', 'plain', exactly)];
  const limits = Object.entries(FLOAT_LIMITS).filter(([, formula]) => formula(given) === magnitude);
  return [...limits.map(([name, formula]) => meaning(name, 'landmark', formula)), meaning('itself', 'number', exactly)];
}

/** At least one, the likeliest first. `others` are the types of the fold. */
export function meaningsOf(type: NumberType, bits: bigint, others: readonly NumberType[], isShiftAmount: boolean): Meaning[] {
  return type.kind === 'float' ? floatMeanings(type, bits) : integerMeanings(type, bits, others, isShiftAmount);
}
