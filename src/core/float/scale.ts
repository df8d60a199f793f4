// Taking a float's exponent apart and putting it back: C's frexp and ldexp.
import { allOnes } from '../integer/bits.ts';
import { constant } from '../language/constant.ts';
import type { Expressions } from '../builder/expressions.ts';
import { exponentBias, floatAbs, floatSign, isFloatFinite, isFloatZero } from './bits.ts';
import type { FloatFormat } from './formats.ts';
import type { Value } from '../language/program.ts';

function withExponent(b: Expressions, format: FloatFormat, x: Value, exponent: Value): Value {
  const field = b.zext(b.add(exponent, exponentBias(format)), format.exponentBits);
  return b.join([b.zext(x, format.fractionBits), field, floatSign(b, x)]);
}

/** A fraction of magnitude in [0.5, 1) and a 32-bit exponent. A zero, an infinity or a NaN gives itself and 0. */
export function splitExponent(b: Expressions, format: FloatFormat, x: Value): { fraction: Value; exponent: Value } {
  const { exponentBits, fractionBits, width } = format;
  const magnitude = floatAbs(b, x);
  const shift = b.sub(b.umax(b.count('clz', magnitude), exponentBits), exponentBits);
  const field = b.umax(b.zext(b.extract(x, fractionBits, exponentBits), 32), 1);
  const exponent = b.sub(b.sub(field, b.zext(shift, 32)), exponentBias(format) - 1);
  const normalised = b.blend(constant(width, allOnes(fractionBits)), b.shl(magnitude, shift), x);
  const ordinary = b.andNot(isFloatFinite(b, format, x), isFloatZero(b, x));
  return {
    fraction: b.select(ordinary, withExponent(b, format, normalised, constant(32, -1)), x),
    exponent: b.select(ordinary, exponent, 0),
  };
}

/** Two floats whose exact product is `x * 2 ** power`, or rounds as it does. `power` is signed and of any width. */
export function scaleFactors(b: Expressions, format: FloatFormat, x: Value, power: Value): [Value, Value] {
  const clamp = (value: Value, lowest: number, highest: number): Value => b.smin(b.smax(value, lowest), highest);
  const { fraction, exponent } = splitExponent(b, format, x);
  const bounded = b.zext(clamp(b.sext(power, Math.max(power.width, 32)), -(2 ** 20), 2 ** 20), 32);
  const total = b.add(b.sub(exponent, 1), bounded);
  const normal = clamp(total, 1 - exponentBias(format), exponentBias(format));
  const rest = clamp(b.sub(total, normal), -format.fractionBits - 3, 1);
  const ordinary = b.andNot(isFloatFinite(b, format, x), isFloatZero(b, x));
  const scaled = b.select(ordinary, withExponent(b, format, fraction, normal), x);
  return [scaled, withExponent(b, format, constant(format.width, 0), rest)];
}
