// Float constants. Up to 22, LLVM writes a float as the double of the same value, or as a letter and its own bits. Later
// releases write `f0x` and its own bits, and have words for infinities and NaNs.
import { allOnes, bitLength } from '../../core/integer/bits.ts';
import { DOUBLE, type FloatFormat } from '../../core/float/formats.ts';
import type { FloatName, FloatType } from '../types.ts';
import { NEW_SYNTAX_SINCE } from '../releases.ts';
import { FORMATS, nearestValue, specialValue } from './float-value.ts';

const LETTERS: Partial<Record<FloatName, string>> = { half: 'H', bfloat: 'R', x86_fp80: 'K', fp128: 'L', ppc_fp128: 'M' };
const SPECIAL = /^([-+])(inf|qnan|s?nan)(?:\((0x\w+)\))?$/;
const NUMBER = /^([-+]?)(?:0x(\w+)\.(\w*)p|(\d+)\.(\d*)e?)([-+]?\d*)$/i;

const scratch = new DataView(new ArrayBuffer(8));
const swapHalves = (bits: bigint): bigint => ((bits & allOnes(64)) << 64n) | (bits >> 64n);

/** The same value, or the same NaN payload, in another format. Undefined if it does not fit exactly. */
function convertExactly(bits: bigint, from: FloatFormat, to: FloatFormat): bigint | undefined {
  if (from === to) return bits;
  const bias = (format: FloatFormat): number => 2 ** (format.exponentBits - 1) - 1;
  const sign = (bits >> BigInt(from.width - 1)) << BigInt(to.width - 1);
  const field = Number((bits >> BigInt(from.fractionBits)) & allOnes(from.exponentBits));
  let significand = bits & allOnes(from.fractionBits);
  let shift = to.fractionBits - from.fractionBits;
  let base = 2 * bias(to) + 1;
  if (field !== 2 * bias(from) + 1) {
    if (field > 0) significand |= 1n << BigInt(from.fractionBits);
    if (significand === 0n) return sign;
    const lowestBit = Math.max(field, 1) - bias(from) - from.fractionBits;
    const exponent = Math.max(lowestBit + bitLength(significand) - 1, 1 - bias(to));
    if (exponent > bias(to)) return undefined;
    shift = lowestBit - (exponent - to.fractionBits);
    // The leading bit of a normal number carries into the exponent.
    base = exponent + bias(to) - 1;
  }
  const shifted = significand << BigInt(shift);
  return shifted >> BigInt(shift) === significand ? sign | ((BigInt(base) << BigInt(to.fractionBits)) + shifted) : undefined;
}

/** As LLVM 22 reads it. Undefined if it does not, or if the literal is not exactly a value of the type. */
export function parseOldLiteral(text: string, type: FloatType): bigint | undefined {
  const letter = /^0x([HRKLM])/.exec(text)?.[1];
  if (letter) {
    const digits = text.slice(3);
    if (letter !== LETTERS[type.name] || digits.length * 4 > type.width) return undefined;
    // LLVM fills the word that it writes first from the leading digits, if there are enough of them.
    const wholeWord = digits.length >= 16 ? 16 : 0;
    const leading = type.width === 80 ? 4 : wholeWord;
    const [first, rest] = [digits.slice(0, leading), digits.slice(leading)].map((part) => BigInt(`0x0${part}`));
    if (type.width === 16) return rest;
    return type.width === 80 ? (first << 64n) | rest : (rest << 64n) | first;
  }
  const format = FORMATS[type.name];
  if (type.width > 64 || !/^(?:0x\w+$|[-+]?\d+\.)/.test(text)) return undefined;
  if (text.startsWith('0x')) return BigInt(text) > allOnes(64) ? undefined : convertExactly(BigInt(text), DOUBLE, format);
  scratch.setFloat64(0, Number(text));
  return convertExactly(scratch.getBigUint64(0), DOUBLE, format);
}

/** The bits, or what is wrong with the literal. It may be in the syntax of any release. */
export function parseFloatLiteral(text: string, type: FloatType): bigint | string {
  if (text.startsWith('f0x')) {
    const digits = type.width / 4;
    return text.length - 3 === digits ? BigInt(text.slice(1)) : `must have ${digits} digits for type ${type.text}`;
  }
  const special = SPECIAL.exec(text);
  if (special) return specialValue(special[1] === '-', special[2], BigInt(special[3] ?? 0), type);
  const old = parseOldLiteral(text, type);
  if (old !== undefined) return old;
  const number = NUMBER.exec(text);
  if (!number) return `is not exactly a value of type ${type.text}`;
  const [, sign, hexWhole, hexFraction, whole, fraction, power] = number;
  const negative = sign === '-';
  const value = nearestValue(
    hexWhole === undefined
      ? { negative, digits: BigInt(whole + fraction), radix: 10, exponent: Number(power) - fraction.length }
      : { negative, digits: BigInt(`0x${hexWhole}${hexFraction}`), radix: 2, exponent: Number(power) - 4 * hexFraction.length },
    type,
  );
  return typeof value === 'string' ? `${value} type ${type.text}` : value;
}

function hexadecimal(value: bigint, width: number): string {
  return value
    .toString(16)
    .toUpperCase()
    .padStart(width / 4, '0');
}

/** With seven digits, if they give this double. */
function shortDecimal(double: bigint): string | undefined {
  scratch.setBigUint64(0, double);
  const magnitude = Math.abs(scratch.getFloat64(0));
  const decimal = magnitude.toExponential(6);
  if (!Number.isFinite(magnitude) || Number(decimal) !== magnitude) return undefined;
  return `${double >> 63n ? '-' : ''}${decimal.replace(/(?<=e[-+])\d$/, '0$&')}`;
}

/** The word for an infinity or a NaN, unless the bits have more to them than the word says. */
function specialLiteral(bits: bigint, type: FloatType): string | undefined {
  const payload = bits & allOnes(FORMATS[type.name].fractionBits - 1);
  const suffix = payload === 0n ? '' : `(0x${hexadecimal(payload, 0)})`;
  for (const kind of payload === 0n ? ['inf', 'qnan'] : ['nan', 'snan']) {
    for (const sign of '+-') if (specialValue(sign === '-', kind, payload, type) === bits) return sign + kind + suffix;
  }
  return undefined;
}

/** For that release to read. By default in the old syntax, which LLVM 23 reads too. */
export function printFloatLiteral(bits: bigint, type: FloatType, release = 0): string {
  const double = type.width <= 64 ? convertExactly(bits, FORMATS[type.name], DOUBLE) : undefined;
  const decimal = double === undefined ? undefined : shortDecimal(double);
  if (release >= NEW_SYNTAX_SINCE) return decimal ?? specialLiteral(bits, type) ?? `f0x${hexadecimal(bits, type.width)}`;
  const letter = LETTERS[type.name];
  if (letter) return `0x${letter}${hexadecimal(type.width === 128 ? swapHalves(bits) : bits, type.width)}`;
  return decimal ?? `0x${hexadecimal(double!, 64)}`;
}
