// What is known of a term on every input: some of its bits, and an unsigned range.
import { allOnes, bitLength, populationCount, signBit, trailingZeros } from '../../core/integer/bits.ts';
import type { Value } from '../../core/language/program.ts';

export interface Bounds {
  readonly zeros: bigint;
  readonly ones: bigint;
  readonly least: bigint;
  readonly most: bigint;
}

const smaller = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const larger = (a: bigint, b: bigint): bigint => (a > b ? a : b);

export function exactly(width: number, bits: bigint): Bounds {
  return { zeros: bits ^ allOnes(width), ones: bits, least: bits, most: bits };
}

/** The bits narrow the range, and the range fixes the leading bits. */
function combine(width: number, zeros: bigint, ones: bigint, least = 0n, most = allOnes(width)): Bounds {
  least = larger(least, ones);
  most = smaller(most, zeros ^ allOnes(width));
  const leading = allOnes(width) ^ allOnes(bitLength(least ^ most));
  return { zeros: zeros | (leading & ~least), ones: ones | (leading & least), least, most };
}

/** The range of an exact result survives wrapping if both of its ends wrap alike. */
function wrapping(width: number, zeros: bigint, ones: bigint, least: bigint, most: bigint): Bounds {
  const mask = allOnes(width);
  const alike = least >> BigInt(width) === most >> BigInt(width);
  return alike ? combine(width, zeros & mask, ones & mask, least & mask, most & mask) : combine(width, zeros & mask, ones & mask);
}

const inverted = (width: number, { zeros, ones, least, most }: Bounds): Bounds => ({
  zeros: ones,
  ones: zeros,
  least: most ^ allOnes(width),
  most: least ^ allOnes(width),
});

function sum(width: number, a: Bounds, b: Bounds, carry: bigint): Bounds {
  const [highA, highB] = [a.zeros ^ allOnes(width), b.zeros ^ allOnes(width)];
  const lowest = a.ones + b.ones + carry;
  const doubtfulCarries = lowest ^ a.ones ^ b.ones ^ ((highA + highB + carry) ^ highA ^ highB);
  const known = (a.zeros | a.ones) & (b.zeros | b.ones) & ~doubtfulCarries;
  return wrapping(width, known & ~lowest, known & lowest, a.least + b.least + carry, a.most + b.most + carry);
}

function product(width: number, a: Bounds, b: Bounds): Bounds {
  const lowZeros = ({ zeros }: Bounds): number => trailingZeros(width, zeros ^ allOnes(width));
  return wrapping(width, allOnes(lowZeros(a) + lowZeros(b)), 0n, a.least * b.least, a.most * b.most);
}

/** The bits from `low` up. */
function slice(a: Bounds, low: bigint, width: number): Bounds {
  return wrapping(width, a.zeros >> low, a.ones >> low, a.least >> low, a.most >> low);
}

function extended(a: Bounds, from: number, width: number, signed: boolean): Bounds {
  const added = allOnes(width) ^ allOnes(from);
  if (!signed || a.most < signBit(from)) return { ...a, zeros: a.zeros | added };
  if (a.least < signBit(from)) return combine(width, a.zeros, a.ones);
  return combine(width, a.zeros, a.ones | added, a.least | added, a.most | added);
}

function joined(high: Bounds, low: Bounds, shift: bigint, width: number): Bounds {
  const join = (part: keyof Bounds): bigint => (high[part] << shift) + low[part];
  return wrapping(width, join('zeros'), join('ones'), join('least'), join('most'));
}

function either(width: number, a: Bounds, b: Bounds): Bounds {
  return combine(width, a.zeros & b.zeros, a.ones & b.ones, smaller(a.least, b.least), larger(a.most, b.most));
}

/** Enough for the place of a byte in a word. */
const MOST_OPEN_SHIFT_BITS = 3;

function shifted(op: 'shl' | 'lshr' | 'ashr', width: number, a: Bounds, amount: Bounds): Bounds {
  const by = (distance: bigint): Bounds => {
    const count = smaller(distance, BigInt(width));
    if (op === 'shl') return joined(a, exactly(Number(count), 0n), count, width);
    return slice(extended(a, width, 2 * width, op === 'ashr'), count, width);
  };
  const open = allOnes(width) ^ amount.zeros ^ amount.ones;
  if (populationCount(open) > MOST_OPEN_SHIFT_BITS)
    return combine(width, 0n, 0n, 0n, op === 'lshr' ? by(amount.least).most : undefined);
  let bounds = by(amount.ones);
  for (let subset = open; subset !== 0n; subset = (subset - 1n) & open) bounds = either(width, bounds, by(amount.ones | subset));
  return bounds;
}

const truth = (always: boolean, never: boolean): Bounds => combine(1, never ? 1n : 0n, always ? 1n : 0n);

export function boundsFrom(term: Value, of: (operand: Value) => Bounds): Bounds {
  const { width, op } = term;
  if (op === 'input' || op === 'choose' || op === 'float') return combine(width, 0n, 0n);
  const a = of(term.a!);
  const b = term.b ? of(term.b) : a;
  switch (op) {
    case 'add':
      return sum(width, a, b, 0n);
    case 'sub':
      return sum(width, a, inverted(width, b), 1n);
    case 'mul':
      return product(width, a, b);
    case 'umulh':
      return combine(width, 0n, 0n, (a.least * b.least) >> BigInt(width), (a.most * b.most) >> BigInt(width));
    case 'udiv':
      return b.least === 0n ? combine(width, 0n, 0n) : combine(width, 0n, 0n, a.least / b.most, a.most / b.least);
    case 'urem':
      return combine(width, 0n, 0n, 0n, b.least === 0n ? a.most : smaller(a.most, b.most - 1n));
    case 'and':
      return combine(width, a.zeros | b.zeros, a.ones & b.ones, 0n, smaller(a.most, b.most));
    case 'or':
      return combine(width, a.zeros & b.zeros, a.ones | b.ones, larger(a.least, b.least));
    case 'xor':
      return combine(width, (a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros));
    case 'shl':
    case 'lshr':
    case 'ashr':
      return shifted(op, width, a, b);
    case 'zext':
    case 'sext':
      return extended(a, term.a!.width, width, op === 'sext');
    case 'extract':
      return slice(a, BigInt(term.index), width);
    case 'concat':
      return joined(a, b, BigInt(term.b!.width), width);
    case 'clz':
    case 'ctz':
    case 'popcount':
      return combine(width, 0n, 0n, 0n, BigInt(width));
    case 'eq':
      return truth(false, a.most < b.least || b.most < a.least || ((a.zeros & b.ones) | (a.ones & b.zeros)) !== 0n);
    case 'ult':
      return truth(a.most < b.least, a.least >= b.most);
    case 'select':
      return either(width, b, of(term.c!));
    default:
      return combine(width, 0n, 0n);
  }
}
