// Bit patterns of floats, with the edges of each class as likely as anything else.
import fc from 'fast-check';
import { allOnes } from '../../src/core/integer/bits.ts';
import { exponentBias } from '../../src/core/float/bits.ts';
import { bitsOf } from './core-expressions.ts';

export function floatBitsOf(format) {
  const { exponentBits, fractionBits } = format;
  const [bias, top] = [exponentBias(format), Number(allOnes(exponentBits))];
  const exponent = fc.oneof(
    fc.constantFrom(0, 0, 1, 2, top - 1, top),
    fc.integer({ min: bias - 3, max: bias + 8 }),
    fc.integer({ min: Math.max(bias - 70, 0), max: Math.min(bias + 70, top) }),
    fc.nat(top),
  );
  const fewDigits = fc.bigInt(0n, 15n).map((digits) => digits << BigInt(fractionBits - 4));
  return fc
    .tuple(fc.bigInt(0n, 1n), exponent, fc.oneof(bitsOf(fractionBits), fewDigits, fc.constant(0n)))
    .map(([sign, field, fraction]) => (((sign << BigInt(exponentBits)) | BigInt(field)) << BigInt(fractionBits)) | fraction);
}
