// Plain arithmetic on doubles, in which the functions that need room to spare are worked out.
import type { Builder } from '../../core/builder/builder.ts';
import { DOUBLE, type FloatFormat } from '../../core/float/formats.ts';
import { arithmetic, conversion } from '../../core/float/operations.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';

export function double(number: number): Value {
  return constant(64, new BigUint64Array(Float64Array.of(number).buffer)[0]);
}

export const plus = (b: Builder, x: Value, y: Value): Value => b.float(arithmetic('add', DOUBLE), x, y);
export const minus = (b: Builder, x: Value, y: Value): Value => b.float(arithmetic('subtract', DOUBLE), x, y);
export const times = (b: Builder, x: Value, y: Value): Value => b.float(arithmetic('multiply', DOUBLE), x, y);
export const over = (b: Builder, x: Value, y: Value): Value => b.float(arithmetic('divide', DOUBLE), x, y);
export const nearestWhole = (b: Builder, x: Value): Value => b.float(arithmetic('roundToIntegral', DOUBLE), x);

export const toDouble = (b: Builder, format: FloatFormat, x: Value): Value =>
  format === DOUBLE ? x : b.float(conversion(format, DOUBLE), x);
export const fromDouble = (b: Builder, format: FloatFormat, x: Value): Value =>
  format === DOUBLE ? x : b.float(conversion(DOUBLE, format), x);

/** `exponent` is a signed integer, within the range of normal doubles. */
export const twoToThe = (b: Builder, exponent: Value): Value => b.shl(b.add(b.sext(exponent, 64), 1023), DOUBLE.fractionBits);
