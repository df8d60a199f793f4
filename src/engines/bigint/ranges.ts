// Bounds on the result of an integer operation, for those that move a float's bits about or add an error to them.
import { max, min } from '../../core/integer/arithmetic.ts';
import { allOnes, bitLength, signBit } from '../../core/integer/bits.ts';
import { evaluate } from '../../core/language/evaluate.ts';
import type { Value } from '../../core/language/program.ts';
import { type Partial, type Range, rangeOf } from './partial.ts';

const NEVER: Range = [0n, 0n];
const ALWAYS: Range = [1n, 1n];

/** Of integers of any size. It stays a range unless its ends wrap a different number of times. */
function wrapped(width: number, least: bigint, greatest: bigint): Range | undefined {
  return least >> BigInt(width) === greatest >> BigInt(width) ? [least & allOnes(width), greatest & allOnes(width)] : undefined;
}

/** With a known operand that leaves the unknown bits of `x` as they are, a bitwise operation only adds a constant. */
function ofBitwise(value: Value, x: Partial, other: Partial): Range | undefined {
  const changed = value.op === 'and' ? ~other.bits : other.bits;
  if (other.unknown !== 0n || (changed & x.unknown) !== 0n) return undefined;
  const [[least, greatest], offset] = [rangeOf(x), evaluate(value, x.bits, other.bits, 0n) - x.bits];
  return [least + offset, greatest + offset];
}

function ofLess([leastA, mostA]: Range, [leastB, mostB]: Range): Range | undefined {
  if (mostA < leastB) return ALWAYS;
  return leastA >= mostB ? NEVER : undefined;
}

/** Undefined where there is no rule. */
export function resultRange(value: Value, a: Partial, b: Partial, c: Partial): Range | undefined {
  const { width } = value;
  const [[leastA, mostA], [leastB, mostB]] = [rangeOf(a), rangeOf(b)];
  switch (value.op) {
    case 'and':
    case 'or':
    case 'xor':
      return ofBitwise(value, a, b) ?? ofBitwise(value, b, a);
    case 'add':
      return wrapped(width, leastA + leastB, mostA + mostB);
    case 'sub':
      return wrapped(width, leastA - mostB, mostA - leastB);
    case 'shl':
      return mostB < width ? wrapped(width, leastA << leastB, mostA << mostB) : undefined;
    case 'lshr':
      return [evaluate(value, leastA, mostB, 0n), evaluate(value, mostA, leastB, 0n)];
    case 'extract':
      return wrapped(width, leastA >> BigInt(value.index), mostA >> BigInt(value.index));
    case 'zext':
    case 'sext':
    case 'concat':
      return [evaluate(value, leastA, leastB, 0n), evaluate(value, mostA, mostB, 0n)];
    case 'clz':
      return [BigInt(width - bitLength(mostA)), BigInt(width - bitLength(leastA))];
    case 'eq':
      return mostA < leastB || mostB < leastA ? NEVER : undefined;
    case 'ult':
      return ofLess(rangeOf(a), rangeOf(b));
    case 'slt': {
      const [bits, sign] = [value.a!.width, signBit(value.a!.width)];
      const [left, right] = [wrapped(bits, leastA + sign, mostA + sign), wrapped(bits, leastB + sign, mostB + sign)];
      return left && right && ofLess(left, right);
    }
    case 'select': {
      const [leastC, mostC] = rangeOf(c);
      return [min(leastB, leastC), max(mostB, mostC)];
    }
    default:
      return undefined;
  }
}
