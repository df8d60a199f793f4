// Random expressions of the core, as recipes that any builder can follow.
import fc from 'fast-check';
import { allOnes } from '../../src/core/integer/bits.ts';
import { constant } from '../../src/core/language/constant.ts';

export const BINARY = [
  'add',
  'sub',
  'mul',
  'umulh',
  'smulh',
  'udiv',
  'urem',
  'sdiv',
  'srem',
  'and',
  'or',
  'xor',
  'shl',
  'lshr',
  'ashr',
];
export const COMPARISONS = ['eq', 'ult', 'slt'];
export const COUNTS = ['clz', 'ctz', 'popcount'];
const OFTEN = ['add', 'and', 'or', 'xor', 'not', 'eq', 'ult', 'select', 'select', 'select', 'extract', 'concat', 'zext', 'sext'];

/** Boundaries and masks are as likely as anything else. */
export const bitsOf = (width) =>
  fc.oneof(
    fc.bigInt(0n, allOnes(width)),
    fc.tuple(fc.nat(width), fc.bigInt(-2n, 2n)).map(([power, nearby]) => ((1n << BigInt(power)) + nearby) & allOnes(width)),
  );

const pick = fc.nat(1 << 20).map((n) => (n % 3 === 0 ? n % 2 : n % 11));
export const step = fc.record({
  op: fc.constantFrom(...BINARY, ...COMPARISONS, ...COUNTS, ...OFTEN, ...OFTEN),
  picks: fc.tuple(pick, pick, pick),
  constantAt: fc.nat(4),
  number: fc.bigInt(-9n, 17n),
  size: fc.nat(63),
});

/** Adds the step's result to `values`, whose latest members are its likeliest operands. */
export function follow(b, values, { op, picks, constantAt, number, size }) {
  const among = (candidates, place) => candidates.at(-1 - (picks[place] % candidates.length));
  const first = among(values, 0);
  const like = (value, place) =>
    place === constantAt
      ? constant(value.width, number)
      : among(
          values.filter(({ width }) => width === value.width),
          place,
        );
  const result = () => {
    if (COUNTS.includes(op)) return b.count(op, first);
    switch (op) {
      case 'not':
        return b.not(first);
      case 'zext':
      case 'sext':
        return b[op](first, Math.min(first.width + (size % 5), 16));
      case 'extract':
        return b.extract(first, size % first.width, 1 + (picks[1] % (first.width - (size % first.width))));
      case 'concat':
        return first.width > 8 ? first : b.concat(...[first, like(among(values, 1), 2)][size % 2 ? 'slice' : 'reverse']());
      case 'select': {
        const conditions = values.filter(({ width }) => width === 1);
        return b.select(conditions.length > 0 ? among(conditions, 2) : b.bit(first, 0), like(first, 0), like(first, 1));
      }
      default:
        return b.binary(op, like(first, 0), like(first, constantAt === 2 ? 2 : 1));
    }
  };
  values.push(result());
  return values.at(-1);
}
