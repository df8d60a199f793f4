// What is known of a term on every input: some of its bits, and an unsigned range.
import { max, min } from '../../core/integer/arithmetic.ts';
import { allOnes, populationCount, signBit } from '../../core/integer/bits.ts';
import * as rules from '../../core/integer/known-bits.ts';
import { type KnownBits, UNKNOWN } from '../../core/integer/known-bits.ts';
import type { Value } from '../../core/language/program.ts';

export interface Bounds extends KnownBits {
  readonly least: bigint;
  readonly most: bigint;
}

export function exactly(width: number, bits: bigint): Bounds {
  return { zero: bits ^ allOnes(width), one: bits, least: bits, most: bits };
}

/** The bits narrow the range, and the range fixes the leading bits. */
function combine(width: number, known: KnownBits, low = 0n, high = allOnes(width)): Bounds {
  const least = max(low, known.one);
  const most = min(high, rules.largest(width, known));
  const { zero, one } = rules.both(known, rules.between(width, least, most));
  return { zero, one, least, most };
}

/** The range of an exact result survives wrapping if both of its ends wrap alike. */
function wrapping(width: number, known: KnownBits, least: bigint, most: bigint): Bounds {
  const mask = allOnes(width);
  const kept = rules.trunc(width, known);
  const alike = least >> BigInt(width) === most >> BigInt(width);
  return alike ? combine(width, kept, least & mask, most & mask) : combine(width, kept);
}

/** The bits from `low` up. */
function slice(a: Bounds, low: bigint, width: number): Bounds {
  return wrapping(width, { zero: a.zero >> low, one: a.one >> low }, a.least >> low, a.most >> low);
}

function extended(a: Bounds, from: number, width: number, signed: boolean): Bounds {
  if (!signed || a.most < signBit(from)) return combine(width, rules.zext(from, width, a), a.least, a.most);
  const known = rules.sext(from, width, a);
  if (a.least < signBit(from)) return combine(width, known);
  const added = allOnes(width) ^ allOnes(from);
  return combine(width, known, a.least | added, a.most | added);
}

function joined(high: Bounds, low: Bounds, shift: bigint, width: number): Bounds {
  const join = (part: keyof Bounds): bigint => (high[part] << shift) + low[part];
  return wrapping(width, { zero: join('zero'), one: join('one') }, join('least'), join('most'));
}

function either(width: number, a: Bounds, b: Bounds): Bounds {
  return combine(width, rules.either(a, b), min(a.least, b.least), max(a.most, b.most));
}

/** Enough for the place of a byte in a word. */
const MOST_OPEN_SHIFT_BITS = 3;

function shifted(op: 'shl' | 'lshr' | 'ashr', width: number, a: Bounds, amount: Bounds): Bounds {
  const by = (distance: bigint): Bounds => {
    const count = min(distance, BigInt(width));
    if (op === 'shl') return joined(a, exactly(Number(count), 0n), count, width);
    return slice(extended(a, width, 2 * width, op === 'ashr'), count, width);
  };
  const open = rules.openBits(width, amount);
  if (populationCount(open) > MOST_OPEN_SHIFT_BITS)
    return combine(width, UNKNOWN, 0n, op === 'lshr' ? by(amount.least).most : undefined);
  let bounds = by(amount.one);
  for (let subset = open; subset !== 0n; subset = (subset - 1n) & open) bounds = either(width, bounds, by(amount.one | subset));
  return bounds;
}

const truth = (always: boolean, never: boolean): Bounds => combine(1, { zero: never ? 1n : 0n, one: always ? 1n : 0n });

export function boundsFrom(term: Value, of: (operand: Value) => Bounds): Bounds {
  const { width, op } = term;
  if (op === 'input' || op === 'choose' || op === 'float') return combine(width, UNKNOWN);
  const a = of(term.a!);
  const b = term.b ? of(term.b) : a;
  switch (op) {
    case 'add':
      return wrapping(width, rules.add(width, a, b), a.least + b.least, a.most + b.most);
    case 'sub':
      return wrapping(width, rules.sub(width, a, b), a.least - b.most, a.most - b.least);
    case 'mul':
      return wrapping(width, rules.mul(width, a, b), a.least * b.least, a.most * b.most);
    case 'umulh':
      return combine(width, UNKNOWN, (a.least * b.least) >> BigInt(width), (a.most * b.most) >> BigInt(width));
    case 'udiv':
      return b.least === 0n ? combine(width, UNKNOWN) : combine(width, UNKNOWN, a.least / b.most, a.most / b.least);
    case 'urem':
      return combine(width, UNKNOWN, 0n, b.least === 0n ? a.most : min(a.most, b.most - 1n));
    case 'and':
      return combine(width, rules.and(a, b), 0n, min(a.most, b.most));
    case 'or':
      return combine(width, rules.or(a, b), max(a.least, b.least));
    case 'xor':
      return combine(width, rules.xor(a, b));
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
      return combine(width, UNKNOWN, 0n, BigInt(width));
    case 'eq':
      return truth(false, a.most < b.least || b.most < a.least || rules.mustDiffer(a, b));
    case 'ult':
      return truth(a.most < b.least, a.least >= b.most);
    case 'select':
      return either(width, b, of(term.c!));
    default:
      return combine(width, UNKNOWN);
  }
}
