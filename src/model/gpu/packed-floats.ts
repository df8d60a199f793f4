// What AMDGPU computes from, or packs into, several narrow values in a register.
import type { Builder } from '../../core/builder/builder.ts';
import { FLOAT, type FloatFormat, HALF } from '../../core/float/formats.ts';
import { constant } from '../../core/language/constant.ts';
import type { Value } from '../../core/language/program.ts';
import { double, fromDouble, nearestWhole, plus, times, toDouble } from './doubles.ts';
import { convert, type FloatUnit, formatOf, given, integral, taken, toInteger } from './float-unit.ts';

export const packTowardZero = (alu: FloatUnit, ...floats: Value[]): Value =>
  alu.b.join(floats.map((x) => convert(alu, x, HALF, 'towardZero')));

/** Maps the range from -1 or 0 to 1 onto that of 16-bit integers. */
export function packNormalised(alu: FloatUnit, signed: boolean, ...floats: Value[]): Value {
  const { b } = alu;
  const most = signed ? 0x7fff : 0xffff;
  const normalised = (x: Value): Value => {
    const whole = toInteger(alu, true, 32, nearestWhole(b, times(b, toDouble(b, formatOf(x), x), double(most))));
    return b.zext(b.smax(b.smin(whole, most), signed ? -most : 0), 16);
  };
  return b.join(floats.map(normalised));
}

/** Replaces one byte of the word. */
export function packByte(alu: FloatUnit, x: Value, place: Value, word: Value): Value {
  const { b } = alu;
  const offset = b.shl(b.and(place, 3), 3);
  const byte = b.umin(toInteger(alu, false, 32, integral(alu, x, 'nearestEven')), 0xff);
  return b.blend(b.shl(constant(32, 0xff), offset), b.shl(byte, offset), word);
}

function sumOfProducts(b: Builder, format: FloatFormat, x: Value, y: Value, addend: Value): Value {
  const [first, second] = [x, y].map((pair) => b.split(pair, 16).map((half) => toDouble(b, format, half)));
  return first.reduce((total, own, at) => plus(b, total, times(b, own, second[at])), addend);
}

/** Adds the products of two pairs to a 32-bit float. The manuals leave open how often it rounds; here that is once. */
export function dotOfPairs(alu: FloatUnit, format: FloatFormat, x: Value, y: Value, addend: Value): Value {
  const { b } = alu;
  return given(alu, fromDouble(b, FLOAT, sumOfProducts(b, format, x, y, toDouble(b, FLOAT, taken(alu, addend)))));
}

/** The same with an addend and a result of the pairs' own format. */
export function narrowDotOfPairs({ b }: FloatUnit, format: FloatFormat, x: Value, y: Value, addend: Value): Value {
  return fromDouble(b, format, sumOfProducts(b, format, x, y, toDouble(b, format, addend)));
}
