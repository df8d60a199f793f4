// Float operations that WebAssembly lacks but that can go through `double` and still round once.
import { allOnes, signBit } from '../../core/integer/bits.ts';
import { type Builder, routine } from '../../core/builder/builder.ts';
import { constant } from '../../core/language/constant.ts';
import { BFLOAT, DOUBLE, FLOAT, type FloatFormat, type FloatOperation, HALF } from '../../core/float/formats.ts';
import type { Value } from '../../core/language/program.ts';
import { infinityBits, quietNanBits } from '../../core/float/softfloat.ts';

type Arithmetic = 'add' | 'subtract' | 'multiply' | 'divide' | 'sqrt';

const bias = (format: FloatFormat): number => 2 ** (format.exponentBits - 1) - 1;
const powerOfTwo = (exponent: number): Value => constant(64, BigInt(bias(DOUBLE) + exponent) << 52n);
const inDouble = (b: Builder, kind: Arithmetic, x: Value, y?: Value): Value =>
  b.float({ kind, format: DOUBLE, rounding: 'nearestEven' }, x, y);
const magnitudeOf = (b: Builder, x: Value): Value => b.and(x, allOnes(x.width - 1));

function conversions(format: FloatFormat) {
  const dropped = DOUBLE.fractionBits - format.fractionBits;
  const rebias = BigInt(bias(DOUBLE) - bias(format)) << 52n;
  const smallestNormal = 1 - bias(format);
  // Its last place is worth the smallest denormal, so adding it rounds to one.
  const denormalScale = powerOfTwo(smallestNormal + dropped);
  return {
    widen: routine({ name: 'widenFloat', parameters: [format.width], results: [64] }, (b, x) => {
      const magnitude = b.zext(magnitudeOf(b, x), 64);
      const shifted = b.shl(magnitude, dropped);
      const denormal = inDouble(b, 'subtract', b.or(magnitude, denormalScale), denormalScale);
      const finite = b.select(b.ult(magnitude, signBit(format.fractionBits + 1)), denormal, b.add(shifted, rebias));
      const wide = b.select(b.uge(magnitude, infinityBits(format)), b.or(shifted, infinityBits(DOUBLE)), finite);
      return [b.or(wide, b.shl(b.zext(b.isNegative(x), 64), 63))];
    }),
    narrow: routine({ name: 'narrowFloat', parameters: [64], results: [format.width] }, (b, x) => {
      const magnitude = magnitudeOf(b, x);
      const tieBreaker = b.add(b.and(b.lshr(magnitude, dropped), 1), allOnes(dropped - 1));
      const normal = b.umin(b.lshr(b.add(b.sub(magnitude, rebias), tieBreaker), dropped), infinityBits(format));
      const denormal = b.sub(inDouble(b, 'add', magnitude, denormalScale), denormalScale);
      const rounded = b.zext(b.select(b.ult(magnitude, powerOfTwo(smallestNormal)), denormal, normal), format.width - 1);
      return [b.select(b.ule(magnitude, infinityBits(DOUBLE)), b.concat(b.isNegative(x), rounded), quietNanBits(format))];
    }),
  };
}

const CONVERSIONS = new Map([HALF, BFLOAT].map((format) => [format, conversions(format)]));
const fitsDouble = (format: FloatFormat): boolean => format.width <= 64;

function convert(b: Builder, x: Value, from: FloatFormat, format: FloatFormat): Value {
  if (from === format) return x;
  const small = CONVERSIONS.get(from === DOUBLE ? format : from);
  if (small) return b.call((from === DOUBLE ? small.narrow : small.widen)(), x)[0];
  return b.float({ kind: 'convert', from, format, rounding: 'nearestEven' }, x);
}

/** `x + y`, with the last bit set if it is inexact, so that rounding it again to a narrower format is right. */
function addToOdd(b: Builder, x: Value, y: Value): Value {
  const sum = inDouble(b, 'add', x, y);
  const yPart = inDouble(b, 'subtract', sum, x);
  const error = inDouble(
    b,
    'add',
    inDouble(b, 'subtract', x, inDouble(b, 'subtract', sum, yPart)),
    inDouble(b, 'subtract', y, yPart),
  );
  const inexact = b.and(b.ne(magnitudeOf(b, error), 0), b.ult(magnitudeOf(b, sum), infinityBits(DOUBLE)));
  const towardZero = b.sub(sum, b.lshr(b.xor(sum, error), 63));
  return b.select(inexact, b.or(towardZero, 1), sum);
}

/** Undefined for what is left to the host. */
export function expandFloat(b: Builder, value: Value, ...operands: Value[]): Value[] | undefined {
  const operation = value.detail as FloatOperation;
  const { format } = operation;
  if (!fitsDouble(format) || value.width > 64 || value.a!.width > 64) return undefined;
  const widened = (from = format): Value[] => operands.filter(Boolean).map((operand) => convert(b, operand, from, DOUBLE));
  const narrowed = (result: Value): Value[] => [convert(b, result, DOUBLE, format)];

  if (operation.kind === 'toInteger') {
    const { signed, width } = operation;
    const whole = b.float({ kind: 'toInteger', signed, format: DOUBLE, width: 64 }, widened()[0]);
    return [b.zext(signed ? b.smax(b.smin(whole, allOnes(width - 1)), -signBit(width)) : b.umin(whole, allOnes(width)), width)];
  }
  if (operation.kind === 'roundToIntegral') {
    return operation.rounding === 'nearestAway' ? undefined : narrowed(b.float({ ...operation, format: DOUBLE }, widened()[0]));
  }
  if (operation.rounding !== 'nearestEven' || operation.kind === 'remainder') return undefined;
  if (operation.kind === 'convert')
    return operation.from === format ? undefined : narrowed(widened(operation.from).map((x) => canonical(b, x))[0]);
  if (operation.kind === 'fromInteger') {
    // Past 53 bits the first rounding could matter, but `half` overflows long before.
    return value.a!.width > 53 && format !== HALF ? undefined : narrowed(b.float({ ...operation, format: DOUBLE }, operands[0]));
  }
  if (format.width > FLOAT.width) return undefined;
  const [x, y, z] = widened();
  return narrowed(operation.kind === 'fma' ? addToOdd(b, inDouble(b, 'multiply', x, y), z) : inDouble(b, operation.kind, x, y));
}

function canonical(b: Builder, x: Value): Value {
  return b.select(b.ule(magnitudeOf(b, x), infinityBits(DOUBLE)), x, quietNanBits(DOUBLE));
}
