// The same results as `Expressions.float`, but from operations on float and double where that is possible, which
// machines have and the fast engine uses.
import { allOnes } from './bits.ts';
import { type Builder, routine } from './builder.ts';
import { constant } from './constant.ts';
import { copySign, exponentBias, floatAbs, floatSign, isFloatFinite, isFloatZero, isNan, powerOfTwoBits } from './float-bits.ts';
import { arithmetic, conversion, fromInteger, toInteger } from './float-operations.ts';
import { BFLOAT, DOUBLE, FLOAT, type FloatFormat, type FloatOperation, HALF } from './float.ts';
import type { CoreFunction, Value } from './program.ts';
import { infinityBits, quietNanBits } from './softfloat.ts';

const add = (b: Builder, x: Value, y: Value): Value => b.float(arithmetic('add', DOUBLE), x, y);
const subtract = (b: Builder, x: Value, y: Value): Value => b.float(arithmetic('subtract', DOUBLE), x, y);
const multiply = (b: Builder, x: Value, y: Value): Value => b.float(arithmetic('multiply', DOUBLE), x, y);
const power = (exponent: number): Value => constant(64, powerOfTwoBits(DOUBLE, exponent));
const extraBits = (format: FloatFormat): number => DOUBLE.fractionBits - format.fractionBits;

/** The double whose last place is worth the format's smallest denormal. */
const denormalAnchor = (format: FloatFormat): Value => power(1 - exponentBias(format) + extraBits(format));
const rebias = (format: FloatFormat): bigint => powerOfTwoBits(DOUBLE, -exponentBias(format));

function widener(format: FloatFormat): () => CoreFunction {
  return routine({ name: `widen ${format.name}`, parameters: [16], results: [64] }, (b, x) => {
    const magnitude = b.zext(floatAbs(b, x), 64);
    const denormal = subtract(b, b.or(magnitude, denormalAnchor(format)), denormalAnchor(format));
    const normal = b.add(b.shl(magnitude, extraBits(format)), rebias(format));
    const finite = b.select(b.ule(magnitude, allOnes(format.fractionBits)), denormal, normal);
    const wide = copySign(b, b.select(isFloatFinite(b, format, x), finite, infinityBits(DOUBLE)), b.sext(x, 64));
    return [b.select(isNan(b, format, x), constant(64, quietNanBits(DOUBLE)), wide)];
  });
}

function narrower(format: FloatFormat): () => CoreFunction {
  return routine({ name: `narrow to ${format.name}`, parameters: [64], results: [16] }, (b, x) => {
    const [magnitude, dropped] = [floatAbs(b, x), extraBits(format)];
    const denormal = b.sub(add(b, magnitude, denormalAnchor(format)), denormalAnchor(format));
    const nudge = b.add(b.and(b.lshr(magnitude, dropped), 1), allOnes(dropped - 1));
    const normal = b.umin(b.lshr(b.add(b.sub(magnitude, rebias(format)), nudge), dropped), infinityBits(format));
    const narrow = b.select(b.ult(magnitude, power(1 - exponentBias(format))), denormal, normal);
    return [b.select(isNan(b, DOUBLE, x), constant(16, quietNanBits(format)), b.concat(floatSign(b, x), b.zext(narrow, 15)))];
  });
}

const WIDEN = { half: widener(HALF), bfloat: widener(BFLOAT) };
const NARROW = { half: narrower(HALF), bfloat: narrower(BFLOAT) };

function widen(b: Builder, format: FloatFormat, x: Value): Value {
  if (format === DOUBLE) return x;
  if (format === FLOAT || x.bits !== undefined) return b.float(conversion(format, DOUBLE), x);
  return b.call(WIDEN[format.name as keyof typeof WIDEN](), x)[0];
}

function narrow(b: Builder, format: FloatFormat, x: Value): Value {
  if (format === DOUBLE) return x;
  return format === FLOAT ? b.float(conversion(DOUBLE, FLOAT), x) : b.call(NARROW[format.name as keyof typeof NARROW](), x)[0];
}

/** A sum whose last bit is set if it is inexact, so that rounding it again to a narrower format does no harm. */
const sumRoundedToOdd = routine({ name: 'sumRoundedToOdd', parameters: [64, 64], results: [64] }, (b, x, y) => {
  const sum = add(b, x, y);
  const share = subtract(b, sum, x);
  const error = add(b, subtract(b, x, subtract(b, sum, share)), subtract(b, y, share));
  const truncated = b.sub(sum, b.zext(floatSign(b, b.xor(sum, error)), 64));
  return [b.select(b.andNot(isFloatFinite(b, DOUBLE, sum), isFloatZero(b, error)), b.or(truncated, 1), sum)];
});

function throughDouble(b: Builder, operation: FloatOperation, operands: readonly Value[]): Value | undefined {
  const { format } = operation;
  const [x] = operands;
  const short = format.width === 16;
  if (operation.kind === 'toInteger') {
    return short ? b.float(toInteger(operation.signed, DOUBLE, operation.width), widen(b, format, x)) : undefined;
  }
  if (format.width > 64 || (operation.rounding !== 'nearestEven' && operation.kind !== 'roundToIntegral')) return undefined;
  switch (operation.kind) {
    case 'convert':
      if (operation.from.width > 64 || !(short || operation.from.width === 16)) return undefined;
      return narrow(b, format, widen(b, operation.from, x));
    case 'fromInteger':
      // An integer that double must round is far too large for half, but not for bfloat.
      if (!short || (format === BFLOAT && x.width > 53)) return undefined;
      return narrow(b, format, b.float(fromInteger(operation.signed, DOUBLE), x));
    case 'fma': {
      if (format === DOUBLE) return undefined;
      const [first, second, addend] = operands.map((operand) => widen(b, format, operand));
      return narrow(b, format, b.call(sumRoundedToOdd(), multiply(b, first, second), addend)[0]);
    }
    default: {
      if (!short) return undefined;
      const [first, second] = operands.map((operand) => widen(b, format, operand));
      return narrow(b, format, b.float(arithmetic(operation.kind, DOUBLE, operation.rounding), first, second));
    }
  }
}

export function nativeFloat(b: Builder, operation: FloatOperation, ...operands: Value[]): Value {
  const folds = operands.every((operand) => operand.bits !== undefined);
  return (folds ? undefined : throughDouble(b, operation, operands)) ?? b.float(operation, operands[0], operands[1], operands[2]);
}
