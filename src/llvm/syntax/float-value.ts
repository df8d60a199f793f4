// The float that a literal of LLVM 23 denotes: a number that is rounded once to its own type, an infinity or a NaN.
import { BFLOAT, DOUBLE, EXTENDED, FLOAT, type FloatFormat, HALF, QUAD } from '../../core/float/formats.ts';
import { arithmetic, conversion } from '../../core/float/operations.ts';
import { evaluateFloat, infinityBits, nearestBits, quietNanBits } from '../../core/float/softfloat.ts';
import { allOnes, bitLength, signBit } from '../../core/integer/bits.ts';
import type { FloatName, FloatType } from '../types.ts';

/** An infinity or a NaN of `ppc_fp128` is that of its first double. */
export const FORMATS: Readonly<Record<FloatName, FloatFormat>> = {
  half: HALF,
  bfloat: BFLOAT,
  float: FLOAT,
  double: DOUBLE,
  x86_fp80: EXTENDED,
  fp128: QUAD,
  ppc_fp128: DOUBLE,
};

/** As precise as two doubles. */
const DOUBLE_DOUBLE: FloatFormat = { ...QUAD, width: 121, fractionBits: 105 };
/** Every format's range lies well within 2 to the power of plus or minus this. */
const FARTHEST_EXPONENT = 20_000;

/** Adds the leading bit that `x86_fp80` stores. */
export function storedBits(bits: bigint, { name }: FloatType): bigint {
  if (name !== 'x86_fp80') return bits;
  const signAndExponent = bits >> 63n;
  const leading = (signAndExponent & allOnes(15)) === 0n ? 0n : signBit(64);
  return (signAndExponent << 64n) | leading | (bits & allOnes(63));
}

/** `kind` is `inf`, `qnan`, `nan` or `snan`. As in LLVM, a payload loses the bits that do not fit. */
export function specialValue(negative: boolean, kind: string, payload: bigint, type: FloatType): bigint {
  const format = FORMATS[type.name];
  const kept = payload & allOnes(format.fractionBits - 1);
  let magnitude = infinityBits(format);
  if (kind === 'snan') magnitude |= kept || signBit(format.fractionBits - 1);
  else if (kind !== 'inf') magnitude = quietNanBits(format) | kept;
  return storedBits(magnitude | (negative ? signBit(format.width) : 0n), type);
}

/** `digits * radix ** exponent` */
export interface Numeral {
  readonly negative: boolean;
  readonly digits: bigint;
  readonly radix: 2 | 10;
  readonly exponent: number;
}

function rounded({ negative, digits, radix, exponent }: Numeral, format: FloatFormat): bigint {
  const size = bitLength(digits) + exponent * Math.log2(radix);
  if (digits === 0n || Math.abs(size) > FARTHEST_EXPONENT)
    return nearestBits(format, negative, digits && 1n, Math.sign(size) * FARTHEST_EXPONENT);
  if (radix === 2) return nearestBits(format, negative, digits, exponent);
  const power = 10n ** BigInt(Math.abs(exponent));
  if (exponent >= 0) return nearestBits(format, negative, digits * power, 0);
  // The quotient gets more bits than the format has, and a last one that says whether more follow.
  const shift = bitLength(power) + format.fractionBits + 3;
  const dividend = digits << BigInt(shift);
  return nearestBits(format, negative, ((dividend / power) << 1n) | (dividend % power === 0n ? 0n : 1n), -shift - 1);
}

/** The nearest double, and in the upper half what is left over. */
function asTwoDoubles(bits: bigint): bigint {
  const { width } = DOUBLE_DOUBLE;
  const narrow = (wide: bigint): bigint => evaluateFloat(conversion(DOUBLE_DOUBLE, DOUBLE), width, wide);
  const first = narrow(bits);
  const widened = evaluateFloat(conversion(DOUBLE, DOUBLE_DOUBLE), 64, first);
  return (narrow(evaluateFloat(arithmetic('subtract', DOUBLE_DOUBLE), width, bits, widened)) << 64n) | first;
}

export function nearestValue(numeral: Numeral, type: FloatType): bigint | 'overflows' | 'underflows' {
  const format = FORMATS[type.name];
  const bits = type.name === 'ppc_fp128' ? asTwoDoubles(rounded(numeral, DOUBLE_DOUBLE)) : rounded(numeral, format);
  const magnitude = bits & allOnes(format.width - 1);
  if (magnitude === infinityBits(format)) return 'overflows';
  return magnitude === 0n && numeral.digits !== 0n ? 'underflows' : storedBits(bits, type);
}
