// Which bits of a float operation's result can depend on the unknown bits of its operands.
import type { FloatOperation } from '../../core/float/formats.ts';
import { infinityBits } from '../../core/float/softfloat.ts';
import { allOnes, bitLength, signBit } from '../../core/integer/bits.ts';
import { evaluate } from '../../core/language/evaluate.ts';
import type { Value } from '../../core/language/program.ts';

interface Operand {
  readonly bits: bigint;
  readonly unknown: bigint;
}

/**
 * While no operand changes its sign, each operation but the remainder is monotonic in each operand. So the results lie
 * between those at the ends of the operands' ranges, and have the leading bits that those have in common.
 */
export function unknownFloatBits(value: Value, all: readonly Operand[]): bigint {
  const operation = value.detail as FloatOperation;
  const everything = allOnes(value.width);
  if (operation.kind === 'fromInteger') return everything;
  const format = operation.kind === 'convert' ? operation.from : operation.format;
  const operands = all.slice(0, [value.a, value.b, value.c].filter(Boolean).length);
  const [sign, infinity] = [signBit(format.width), infinityBits(format)];
  if (operands.some(({ bits }) => (bits & ~sign) > infinity)) return 0n;

  // A zero may have either sign, since no other value lies between the two.
  const isRange = ({ bits, unknown }: Operand): boolean =>
    unknown === 0n || (bits | unknown) === sign || ((unknown & sign) === 0n && ((bits | unknown) & ~sign) < infinity);
  if (operation.kind === 'remainder' || !operands.every(isRange)) return everything;
  const corners = operands.reduce<bigint[][]>(
    (partial, { bits, unknown }) =>
      partial.flatMap((corner) => [...new Set([bits, bits | unknown])].map((end) => [...corner, end])),
    [[]],
  );
  const [first, ...others] = corners.map(([x, y = 0n, z = 0n]) => evaluate(value, x, y, z));
  const differing = others.reduce((mask, result) => mask | (result ^ first), 0n);
  const areZeros =
    operation.kind !== 'toInteger' && [first, ...others].every((result) => result === 0n || result === signBit(value.width));
  return areZeros ? differing : allOnes(bitLength(differing));
}
