import { allOnes } from '../integer/bits.ts';
import { Value } from './program.ts';

const SMALL = 66;
const smallConstants: Value[][] = [];
const onesConstants: Value[] = [];

function create(width: number, bits: bigint): Value {
  const value = new Value('constant', width);
  value.bits = bits;
  return value;
}

/** Wraps `value` to the width. Constants belong to no function, so they can be kept and shared. */
export function constant(width: number, value: bigint | number): Value {
  if (value >= 0 && value < SMALL) {
    const small = Number(value);
    smallConstants[width] ??= new Array<Value>(SMALL);
    const known = smallConstants[width];
    known[small] ??= create(width, BigInt(small) & allOnes(width));
    return known[small];
  }
  if (value === -1) {
    onesConstants[width] ??= create(width, allOnes(width));
    return onesConstants[width];
  }
  return create(width, BigInt(value) & allOnes(width));
}

export const FALSE = constant(1, 0);
export const TRUE = constant(1, 1);

export function isZero(value: Value): boolean {
  return value.bits !== undefined && value.bits === 0n;
}

export function isAllOnes(value: Value): boolean {
  return value.bits !== undefined && value.bits === allOnes(value.width);
}

export function isSame(a: Value | undefined, b: Value | undefined): boolean {
  return a === b || (a?.bits !== undefined && b !== undefined && a.bits === b.bits && a.width === b.width);
}
