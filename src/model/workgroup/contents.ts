// What memory holds when a workgroup starts. It reads thousands of words, so the input only names a pattern and a seed.
import { type Builder, globalVariable, routine } from '../../core/builder/builder.ts';
import { exponentBias } from '../../core/float/bits.ts';
import { BFLOAT, DOUBLE, FLOAT, type FloatFormat, HALF } from '../../core/float/formats.ts';
import { infinityBits } from '../../core/float/softfloat.ts';
import { constant, FALSE } from '../../core/language/constant.ts';
import type { Table, Value } from '../../core/language/program.ts';
import { explain, explains } from '../explain.ts';
import { Hint } from '../memory/hint.ts';
import type { Setting } from '../setting.ts';
import { input, UNIFORM } from '../values/inputs.ts';

const [seed, givenRange, assumedType, favourite] = [64, 3, 32, 64].map(globalVariable);
/** The bits that an integer may have. */
const allowedBits = globalVariable(64);
/** Library functions have code of their own for very large and very small operands. */
const [hasFarFloats, hasExtremeFloats] = [1, 1].map(globalVariable);
/** A table of pointers may be read as integers. */
const wordsAreAddresses = globalVariable(1);

/** With all but the long numbers, sums and products are exact in any order. */
const RANGES = [
  'small positive numbers',
  'small numbers',
  'ascending integers and small floats',
  'numbers with many digits',
  'zeros and ones, and small floats',
  'mostly one integer, and small floats',
  'numbers of another kind in each buffer',
  'numbers of another kind in each buffer',
];
const Range = { positive: 0, signed: 1, ascending: 2, long: 3, flags: 4, favourite: 5, mixed: 6 };
/** Words further apart than this lie in different buffers. */
const BUFFER_BITS = 34;
/** In those units, an address in memory is from this to twice this, which is below the buffers of the arguments. */
const FIRST_POINTEE = 1 << 9;

const AS_BFLOAT = 16;
/** Kernels often load floats as integers, and machine code has no types at all. */
const TYPES = [
  { name: 'each of the type that first reads it', hint: Hint.none },
  { name: 'each of the type that first reads it', hint: Hint.none },
  { name: 'each of the type that first reads it', hint: Hint.none },
  { name: 'each of the type that first reads it', hint: Hint.none },
  { name: 'as half', hint: Hint.half },
  { name: 'as half', hint: Hint.half },
  { name: 'as float', hint: Hint.float },
  { name: 'as bfloat', hint: AS_BFLOAT },
];

/** Without its top exponent bit, no float is infinite or a NaN, which would leave the source too many choices to rule out. */
const NO_SPECIAL_FLOATS = 0xbfffbfffbfffbfffn;

/** What the code may take memory for. */
export interface Contents {
  readonly hasFloats: boolean;
  /** It makes pointers of integers. */
  readonly hasAddresses?: boolean;
}

export function drawContents(b: Builder, setting: Setting, { hasFloats, hasAddresses = false }: Contents): void {
  const draw = (name: string, width: number): Value => input(b, setting, `memory ${name}`, width, UNIFORM);
  const [number, numbers, type] = [draw('seed', 16), draw('range', 3), hasFloats ? draw('type', 3) : constant(3, 0)];
  b.set(seed, b.zext(number, 64));
  b.set(givenRange, numbers);
  b.set(favourite, b.sext(input(b, setting, 'memory favourite', 32, { kind: 'extent' }), 64));
  b.set(allowedBits, hasFloats ? NO_SPECIAL_FLOATS : -1);
  const isFar = hasFloats ? b.eq(draw('scale', 3), 7) : FALSE;
  b.set(hasFarFloats, isFar);
  // These are rare, since they lead to NaNs.
  const isExtreme = hasFloats ? b.eq(draw('extremes', 5), 31) : FALSE;
  b.set(hasExtremeFloats, isExtreme);
  const holdsAddresses = hasAddresses ? b.ne(draw('addresses', 2), 0) : FALSE;
  b.set(wordsAreAddresses, holdsAddresses);
  const hints = TYPES.map(({ hint }) => constant(32, hint));
  b.set(
    assumedType,
    hints.reduce((otherwise, hint, index) => b.select(b.eq(type, index), hint, otherwise)),
  );
  if (!explains(setting)) return;
  explain(b, 'input', 'memory', [number, numbers, type, isFar, isExtreme, holdsAddresses], (values) => {
    const [shown, kind, index, far, extreme, addresses] = values.map(Number);
    const outliers = `${far ? ', some far from 1' : ''}${extreme ? ', some extreme' : ''}${addresses ? ', but addresses for i64' : ''}`;
    return `${RANGES[kind]}, ${TYPES[index].name}${outliers} (seed ${shown})`;
  });
}

function scrambled(b: Builder, value: Value): Value {
  const round = (bits: Value): Value => b.mul(b.xor(bits, b.lshr(bits, 31)), 0xd6e8feb86659fd93n);
  const mixed = round(round(b.add(value, 0x9e3779b97f4a7c15n)));
  return b.xor(mixed, b.lshr(mixed, 32));
}

/** From 0.5 to just under 8, with three digits unless the range is the long one. */
export function modestFloat(b: Builder, format: FloatFormat, random: Value, range = constant(3, Range.signed)): Value {
  const { width, fractionBits } = format;
  const short = b.shl(b.and(b.lshr(random, 2), 3), fractionBits - 2);
  const fraction = b.select(b.eq(range, Range.long), b.and(b.lshr(random, 3), 2 ** fractionBits - 1), short);
  const exponent = b.shl(b.add(b.and(random, 3), exponentBias(format) - 1), fractionBits);
  return b.concat(b.andNot(b.bit(random, width - 1), b.eq(range, Range.positive)), b.zext(b.or(exponent, fraction), width - 1));
}

/** One float in four is moved by up to a quarter of the exponents, or 64 of them. */
function farFloat(b: Builder, { width, fractionBits, exponentBits }: FloatFormat, random: Value, modest: Value): Value {
  const reach = Math.min(2 ** (exponentBits - 2), 64);
  const steps = b.sub(b.and(b.lshr(random, width - 9), 2 * reach - 1), reach);
  const isMoved = b.and(b.get(hasFarFloats), b.eq(b.extract(random, 4, 2), 0));
  return b.select(isMoved, b.add(modest, b.shl(steps, fractionBits)), modest);
}

/** One float in eight is zero, infinite, or next to one of those. */
function extremeFloat(b: Builder, format: FloatFormat, random: Value, usual: Value): Value {
  const { width } = format;
  const infinity = constant(width - 1, infinityBits(format));
  const step = b.zext(b.bit(random, 1), width - 1);
  const size = b.select(b.bit(random, 0), b.sub(infinity, step), step);
  const applies = b.and(b.get(hasExtremeFloats), b.eq(b.extract(random, 4, 3), 7));
  return b.select(applies, b.concat(b.isNegative(usual), size), usual);
}

/** `index` counts the integers of that width in memory. */
function integerFrom(b: Builder, random: Value, range: Value, index: Value): Value {
  const choices: [number, Value][] = [
    [Range.signed, b.sub(b.and(random, 63), 8)],
    [Range.ascending, b.zext(b.and(index, 0xfff), random.width)],
    [Range.flags, b.and(random, 1)],
    [Range.favourite, b.select(b.eq(b.and(random, 3), 0), b.and(b.lshr(random, 2), 1), b.zext(b.get(favourite), random.width))],
    [Range.long, b.and(random, b.zext(b.get(allowedBits), random.width))],
  ];
  return choices.reduce(
    (otherwise, [wanted, value]) => b.select(b.eq(range, wanted), value, otherwise),
    b.add(b.and(random, 7), 1),
  );
}

const INTEGERS = [Hint.i8, Hint.i16, Hint.i32, Hint.i64];
const FLOATS = [
  [Hint.half, HALF],
  [AS_BFLOAT, BFLOAT],
  [Hint.double, DOUBLE],
] as const;

const pattern = routine({ name: 'patternedWord', parameters: [64, 64, 32], results: [64] }, (b, key, epoch, hint) => {
  const salt = scrambled(b, b.concat(b.zext(epoch, 32), b.zext(b.get(seed), 32)));
  const random = scrambled(b, b.add(salt, key));
  const ofBuffer = (): Value[] => [b.zext(b.urem(scrambled(b, b.sub(salt, b.lshr(key, BUFFER_BITS))), Range.mixed), 3)];
  const [range] = b.either(b.uge(b.get(givenRange), Range.mixed), ofBuffer, () => [b.get(givenRange)]);
  const type = b.select(b.eq(b.get(assumedType), Hint.none), hint, b.get(assumedType));
  const float = (format: FloatFormat, part: Value): Value =>
    extremeFloat(b, format, part, farFloat(b, format, part, modestFloat(b, format, part, range)));
  const floats = (format: FloatFormat): Value => b.join(b.split(random, format.width).map((part) => float(format, part)));
  const address = b.shl(b.or(b.and(random, FIRST_POINTEE - 1), FIRST_POINTEE), BUFFER_BITS);
  b.when(b.and(b.get(wordsAreAddresses), b.eq(hint, Hint.i64)), () => b.return(address));
  INTEGERS.forEach((code, order) => {
    const integer = (part: Value, index: number): Value => integerFrom(b, part, range, b.add(b.mul(key, 8 >> order), index));
    b.when(b.eq(type, code), () => b.return(b.join(b.split(random, 8 << order).map(integer))));
  });
  for (const [code, format] of FLOATS) b.when(b.eq(type, code), () => b.return(floats(format)));
  return [floats(FLOAT)];
});

const FIRST_HINTS: Table = { name: 'how words were first read', fields: 1 };

/** The bits and the provenance of a word. One that is first read as a pointer comes from `drawn`, like any other input. */
export function patternedWord(b: Builder, key: Value, epoch: Value, hint: Value, drawn: () => Value[]): readonly Value[] {
  b.when(b.eq(b.read(FIRST_HINTS, key), 0), () => b.write(FIRST_HINTS, key, 0, b.add(b.zext(hint, 64), 1)));
  const first = b.zext(b.sub(b.read(FIRST_HINTS, key), 1), 32);
  const isPointer = b.or(b.eq(first, Hint.pointer32), b.eq(first, Hint.pointer64));
  return b.either(isPointer, drawn, () => [...b.call(pattern(), key, epoch, first), constant(64, 0)]);
}
