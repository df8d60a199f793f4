// What is known of a float operation's result if its operands are only partly known.
import type { FloatOperation } from '../../core/float/formats.ts';
import { infinityBits } from '../../core/float/softfloat.ts';
import { max, min } from '../../core/integer/arithmetic.ts';
import { allOnes, signBit } from '../../core/integer/bits.ts';
import { evaluate } from '../../core/language/evaluate.ts';
import type { Value } from '../../core/language/program.ts';
import { anyValue, oneOf, type Partial, rangeOf, within } from './partial.ts';

/** The numbers from the least to the greatest of these, by way of zero if their signs differ. */
function between(width: number, ends: readonly bigint[], isInteger: boolean): Partial {
  const sign = signBit(width);
  const spanOf = (some: readonly bigint[]): Partial =>
    within(anyValue(width), [some.reduce((x, y) => min(x, y)), some.reduce((x, y) => max(x, y))]);
  const [positive, negative] = [ends.filter((end) => end < sign), ends.filter((end) => end >= sign)];
  if (positive.length === 0 || negative.length === 0) return spanOf(ends);
  return oneOf([spanOf([0n, ...positive]), spanOf([isInteger ? allOnes(width) : sign, ...negative])]);
}

/**
 * While no operand changes its sign, each operation but the remainder is monotonic in each operand. So the results lie
 * between those at the ends of the operands' ranges.
 */
export function partialFloat(value: Value, all: readonly Partial[]): Partial {
  const operation = value.detail as FloatOperation;
  const anything = anyValue(value.width);
  if (operation.kind === 'fromInteger') return anything;
  const format = operation.kind === 'convert' ? operation.from : operation.format;
  const operands = all.slice(0, [value.a, value.b, value.c].filter(Boolean).length);
  const [sign, infinity] = [signBit(format.width), infinityBits(format)];
  const resultAt = ([x, y = 0n, z = 0n]: readonly bigint[]): bigint => evaluate(value, x, y, z);
  if (operands.some(({ bits }) => (bits & ~sign) > infinity))
    return { bits: resultAt(operands.map(({ bits }) => bits)), unknown: 0n };

  // A zero may have either sign, since no other value lies between the two.
  const isRange = (x: Partial): boolean =>
    x.unknown === 0n || (x.bits | x.unknown) === sign || ((x.unknown & sign) === 0n && (rangeOf(x)[1] & ~sign) < infinity);
  if (operation.kind === 'remainder' || !operands.every(isRange)) return anything;
  const corners = operands.reduce<bigint[][]>(
    (partial, operand) => partial.flatMap((corner) => [...new Set(rangeOf(operand))].map((end) => [...corner, end])),
    [[]],
  );
  const results = corners.map(resultAt);
  if (operation.kind === 'toInteger')
    return operation.signed
      ? between(value.width, results, true)
      : within(anything, [results.reduce((x, y) => min(x, y)), results.reduce((x, y) => max(x, y))]);
  const isNan = (result: bigint): boolean => (result & ~signBit(value.width)) > infinityBits(operation.format);
  return results.some(isNan) && new Set(results).size > 1 ? anything : between(value.width, results, false);
}
