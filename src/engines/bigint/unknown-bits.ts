// Three-valued evaluation: which bits of a result can depend on the unknown bits of its operands.
import { min } from '../../core/integer/arithmetic.ts';
import { allOnes, bitLength, signBit, trailingZeros } from '../../core/integer/bits.ts';
import * as rules from '../../core/integer/known-bits.ts';
import { evaluate } from '../../core/language/evaluate.ts';
import type { Value } from '../../core/language/program.ts';
import { casesOf, oneOf, type Partial, within } from './partial.ts';
import { resultRange } from './ranges.ts';
import { partialFloat } from './unknown-floats.ts';

const least = (x: Partial): bigint => x.bits;
const greatest = (x: Partial): bigint => x.bits | x.unknown;
const knownOf = (x: Partial, width: number): rules.KnownBits => ({ zero: allOnes(width) ^ greatest(x), one: x.bits });

function flipSign(x: Partial, width: number): Partial {
  return { bits: (x.bits ^ signBit(width)) & ~x.unknown, unknown: x.unknown };
}

/** For an unsigned comparison. */
function orderIsOpen(a: Partial, b: Partial): bigint {
  return greatest(a) < least(b) || least(a) >= greatest(b) ? 0n : 1n;
}

/** `value` evaluated with all unknown bits zero is right outside the mask that this returns. */
function unknownBits(value: Value, a: Partial, b: Partial, c: Partial): bigint {
  const width = value.width;
  const all = allOnes(width);
  switch (value.op) {
    case 'and':
    case 'or':
    case 'xor':
      return rules.openBits(width, rules[value.op](knownOf(a, width), knownOf(b, width)));
    case 'add':
    case 'sub':
      return rules.openBits(width, rules[value.op](width, knownOf(a, width), knownOf(b, width)));
    case 'mul': {
      // Unlike the shared rule, this knows all low bits that no unknown bit reaches, whether they are zeros or not.
      const zeros = (x: bigint): number => trailingZeros(width, x);
      const known = Math.min(zeros(a.unknown) + zeros(greatest(b)), zeros(b.unknown) + zeros(greatest(a)), width);
      return allOnes(Math.min(width, bitLength(greatest(a) * greatest(b)))) & ~allOnes(known);
    }
    case 'shl':
    case 'lshr':
    case 'ashr':
      return b.unknown === 0n ? evaluate(value, a.unknown, b.bits, 0n) : all;
    case 'zext':
    case 'sext':
    case 'extract':
    case 'concat':
      return evaluate(value, a.unknown, b.unknown, 0n);
    case 'udiv':
      return least(b) === 0n ? all : allOnes(bitLength(greatest(a) / least(b)));
    case 'urem':
      return allOnes(bitLength(least(b) === 0n ? greatest(a) : min(greatest(a), greatest(b))));
    case 'clz':
    case 'ctz':
    case 'popcount':
      return allOnes(bitLength(BigInt(width))) & all;
    case 'eq':
      return rules.mustDiffer(knownOf(a, value.a!.width), knownOf(b, value.a!.width)) ? 0n : 1n;
    case 'ult':
      return orderIsOpen(a, b);
    case 'slt':
      return orderIsOpen(flipSign(a, value.a!.width), flipSign(b, value.a!.width));
    case 'select':
      if (a.unknown === 0n) return (a.bits === 0n ? c : b).unknown;
      return rules.openBits(width, rules.either(knownOf(b, width), knownOf(c, width)));
    default:
      return all;
  }
}

/** What holds of `value` for all that its operands may be. */
export function evaluatePartly(value: Value, a: Partial, b: Partial, c: Partial): Partial {
  if (a.cases ?? b.cases ?? c.cases) {
    return oneOf(casesOf(a).flatMap((x) => casesOf(b).flatMap((y) => casesOf(c).map((z) => evaluatePartly(value, x, y, z)))));
  }
  const differInSign = value.op === 'select' && ((b.bits ^ c.bits) & ~(b.unknown | c.unknown)) >= signBit(value.width);
  if (differInSign && a.unknown !== 0n && value.width > 1) return oneOf([b, c]);
  if (value.op === 'float') return partialFloat(value, [a, b, c]);
  const unknown = unknownBits(value, a, b, c);
  const result = { bits: evaluate(value, a.bits, b.bits, c.bits) & ~unknown, unknown };
  const range = unknown === 0n ? undefined : resultRange(value, a, b, c);
  return range ? within(result, range) : result;
}
