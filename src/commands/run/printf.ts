// C's `printf`, fed one argument at a time. Text is held as bytes, a character each.
import { abs } from '../../core/integer/arithmetic.ts';
import { toSigned, wrap } from '../../core/integer/bits.ts';

const CONVERSION = /%([-+ #0]*)(\*|\d+)?(?:\.(\*|\d*))?(hh|h|ll|l|j|z|t|L)?([a-zA-Z%])/g;
const INTEGER_WIDTHS: Record<string, number | undefined> = { hh: 8, h: 16 };
const RADIXES: Record<string, number | undefined> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16, p: 16 };

export interface Scalar {
  readonly bits: bigint;
  readonly width: number;
}

/** The digits of `magnitude * 10 ** places`, rounded to even from the exact value, as glibc does. */
function scaledDigits(magnitude: number, places: number): string {
  let [numerator, denominator] = [magnitude, 1n];
  for (; !Number.isInteger(numerator); denominator *= 2n) numerator *= 2;
  const top = BigInt(numerator) * 10n ** BigInt(Math.max(places, 0));
  denominator *= 10n ** BigInt(Math.max(-places, 0));
  const [quotient, twiceRest] = [top / denominator, 2n * (top % denominator)];
  return String(twiceRest > denominator || (twiceRest === denominator && quotient % 2n === 1n) ? quotient + 1n : quotient);
}

function withPoint(digits: string, places: number): string {
  const padded = digits.padStart(places + 1, '0');
  return places === 0 ? padded : `${padded.slice(0, -places)}.${padded.slice(-places)}`;
}

function formatFloat(magnitude: number, letter: string, precision: number, keepsZeros: boolean): string {
  if (!Number.isFinite(magnitude)) return Number.isNaN(magnitude) ? 'nan' : 'inf';
  if (letter === 'f') return withPoint(scaledDigits(magnitude, precision), precision);
  const places = letter === 'e' ? precision : Math.max(precision - 1, 0);
  let exponent = Number(magnitude.toExponential().split('e')[1]);
  if (scaledDigits(magnitude, places - exponent).length > places + 1) exponent++;
  const isPlain = letter === 'g' && exponent >= -4 && exponent <= places;
  const digits = withPoint(scaledDigits(magnitude, places - exponent), isPlain ? places - exponent : places);
  const trimmed = letter === 'g' && !keepsZeros && digits.includes('.') ? digits.replace(/\.?0*$/, '') : digits;
  return isPlain ? trimmed : `${trimmed}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

function asText(given: string | Scalar): string {
  return typeof given === 'string' ? given : String.fromCharCode(Number(given.bits & 0xffn));
}

/** The prefix, such as a sign, and the digits. */
function formatNumber(
  { bits, width }: Scalar,
  flags: string,
  precision: number | undefined,
  size: string,
  letter: string,
): [string, string] {
  const positiveSign = ['+', ' '].find((flag) => flags.includes(flag)) ?? '';
  const sign = (negative: boolean): string => (negative ? '-' : positiveSign);
  const radix = RADIXES[letter];
  if (radix === undefined) {
    const [value] = new Float64Array(BigUint64Array.of(bits).buffer);
    return [sign(bits >> 63n === 1n), formatFloat(Math.abs(value), letter.toLowerCase(), precision ?? 6, flags.includes('#'))];
  }
  const signed = letter === 'd' || letter === 'i';
  const value = (signed ? toSigned : wrap)(INTEGER_WIDTHS[size] ?? width, bits);
  const digits =
    value === 0n && precision === 0
      ? ''
      : abs(value)
          .toString(radix)
          .padStart(precision ?? 0, '0');
  const marked = letter === 'p' || (flags.includes('#') && value !== 0n);
  const radixMark = { 8: '0', 16: '0x' }[radix] ?? '';
  if (signed) return [sign(value < 0n), digits];
  return [marked ? radixMark : '', digits];
}

/** Yields the most bytes of a string that it wants, or undefined for a scalar. Returns undefined for a conversion that it lacks. */
export function* formatting(format: string): Generator<number | undefined, string | undefined, Scalar | string> {
  let [text, end] = ['', 0];
  for (const { 0: whole, 1: written, 2: widthText, 3: precisionText, 4: size, 5: letter, index } of format.matchAll(CONVERSION)) {
    text += format.slice(end, index);
    end = index + whole.length;
    if (!/[diuoxXpcsfFeEgG%]/.test(letter) || size === 'L') return undefined;
    const numbers: (number | undefined)[] = [];
    for (const field of [widthText, precisionText]) {
      if (field === '*') numbers.push(Number(toSigned(32, ((yield undefined) as Scalar).bits)));
      else numbers.push(field === undefined ? undefined : Number(field));
    }
    const [width = 0, precision] = [numbers[0], numbers[1]! < 0 ? undefined : numbers[1]];
    const given = letter === '%' ? '%' : yield letter === 's' ? (precision ?? Infinity) : undefined;
    const isText = typeof given === 'string' || letter === 'c';
    const [prefix, body] = isText ? ['', asText(given)] : formatNumber(given, written, precision, size, letter);
    const isLeftAligned = written.includes('-') || width < 0;
    const zeroPadded =
      written.includes('0') && !isText && !/[in][na][fn]/.test(body) && (precision === undefined || !RADIXES[letter]);
    const field = prefix + (zeroPadded && !isLeftAligned ? body.padStart(width - prefix.length, '0') : body);
    const padded = isLeftAligned ? field.padEnd(Math.abs(width)) : field.padStart(width);
    text += /[XFEG]/.test(letter) ? padded.toUpperCase() : padded;
  }
  return text + format.slice(end);
}
