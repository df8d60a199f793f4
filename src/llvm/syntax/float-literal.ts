// Float constants. LLVM writes `half`, `bfloat` and `float` as the double of the same value, or with a letter and their own bits.
import { allOnes, bitLength } from '../../core/integer/bits.ts';
import { BFLOAT, DOUBLE, FLOAT, HALF, type FloatFormat } from '../../core/float/formats.ts';
import type { FloatName, FloatType } from '../types.ts';

const LETTERS: Partial<Record<FloatName, string>> = { half: 'H', bfloat: 'R', x86_fp80: 'K', fp128: 'L', ppc_fp128: 'M' };
const FORMATS: Partial<Record<FloatName, FloatFormat>> = { half: HALF, bfloat: BFLOAT, float: FLOAT, double: DOUBLE };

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

/** Undefined if the literal is not exactly a value of the type. */
export function parseFloatLiteral(text: string, type: FloatType): bigint | undefined {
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
  if (!format) return undefined;
  if (text.startsWith('0x')) return BigInt(text) > allOnes(64) ? undefined : convertExactly(BigInt(text), DOUBLE, format);
  scratch.setFloat64(0, Number(text));
  return convertExactly(scratch.getBigUint64(0), DOUBLE, format);
}

export function printFloatLiteral(bits: bigint, type: FloatType): string {
  const hexadecimal = (value: bigint, width: number): string =>
    value
      .toString(16)
      .toUpperCase()
      .padStart(width / 4, '0');
  const letter = LETTERS[type.name];
  if (letter) return `0x${letter}${hexadecimal(type.width === 128 ? swapHalves(bits) : bits, type.width)}`;
  const double = convertExactly(bits, FORMATS[type.name]!, DOUBLE)!;
  scratch.setBigUint64(0, double);
  const value = scratch.getFloat64(0);
  const decimal = Math.abs(value).toExponential(6);
  if (!Number.isFinite(value) || Number(decimal) !== Math.abs(value)) return `0x${hexadecimal(double, 64)}`;
  return `${double >> 63n ? '-' : ''}${decimal.replace(/(?<=e[-+])\d$/, '0$&')}`;
}
