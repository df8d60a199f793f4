// Three-valued evaluation: which bits of a result can depend on the unknown bits of its operands.
import { allOnes, bitLength, signBit, trailingZeros } from '../../core/integer/bits.ts';
import { evaluate } from '../../core/language/evaluate.ts';
import type { Value } from '../../core/language/program.ts';

/** `bits` is zero wherever `unknown` is set. */
export interface Partial {
  readonly bits: bigint;
  readonly unknown: bigint;
}

const least = (x: Partial): bigint => x.bits;
const greatest = (x: Partial): bigint => x.bits | x.unknown;

function flipSign(x: Partial, width: number): Partial {
  return { bits: (x.bits ^ signBit(width)) & ~x.unknown, unknown: x.unknown };
}

/** For an unsigned comparison. */
function orderIsOpen(a: Partial, b: Partial): bigint {
  return greatest(a) < least(b) || least(a) >= greatest(b) ? 0n : 1n;
}

/** `value` evaluated with all unknown bits zero is right outside the mask that this returns. */
export function unknownBits(value: Value, a: Partial, b: Partial, c: Partial): bigint {
  const width = value.width;
  const all = allOnes(width);
  const either = a.unknown | b.unknown;
  switch (value.op) {
    case 'and':
      return either & greatest(a) & greatest(b);
    case 'or':
      return either & ~a.bits & ~b.bits;
    case 'xor':
      return either;
    case 'add':
      return (either | ((least(a) + least(b)) ^ (greatest(a) + greatest(b)))) & all;
    case 'sub':
      return (either | ((least(a) - greatest(b)) ^ (greatest(a) - least(b)))) & all;
    case 'mul': {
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
      return allOnes(bitLength(least(b) === 0n || greatest(a) < greatest(b) ? greatest(a) : greatest(b)));
    case 'clz':
    case 'ctz':
    case 'popcount':
      return allOnes(bitLength(BigInt(width))) & all;
    case 'eq':
      return ((a.bits ^ b.bits) & ~either) === 0n ? 1n : 0n;
    case 'ult':
      return orderIsOpen(a, b);
    case 'slt':
      return orderIsOpen(flipSign(a, value.a!.width), flipSign(b, value.a!.width));
    case 'select':
      return a.unknown === 0n ? (a.bits === 0n ? c : b).unknown : b.unknown | c.unknown | (b.bits ^ c.bits);
    default:
      return all;
  }
}
