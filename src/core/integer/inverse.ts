import { createRequire } from 'node:module';
import { allOnes } from './bits.ts';

let library: typeof import('bigint-crypto-utils') | undefined;

/** What an odd number must be multiplied by to give 1. The library loads Node's crypto, so it waits until it is needed. */
export function multiplicativeInverse(width: number, odd: bigint): bigint {
  library ??= createRequire(import.meta.url)('bigint-crypto-utils');
  return library!.modInv(odd, allOnes(width) + 1n);
}
