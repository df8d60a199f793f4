// Arithmetic on BigInts, from bigint-crypto-utils. Its functions take numbers too, so their types are narrowed here.
import * as library from 'bigint-crypto-utils';
import { allOnes } from './bits.ts';

export const abs = library.abs as (value: bigint) => bigint;
export const min = library.min as (a: bigint, b: bigint) => bigint;
export const max = library.max as (a: bigint, b: bigint) => bigint;

/** What an odd number must be multiplied by to give 1. */
export function multiplicativeInverse(width: number, odd: bigint): bigint {
  return library.modInv(odd, allOnes(width) + 1n);
}
