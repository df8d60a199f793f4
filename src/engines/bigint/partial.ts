// A number of which only something is known: some of its bits, and perhaps closer bounds than those give.
import { max, min } from '../../core/integer/arithmetic.ts';
import { allOnes, bitLength } from '../../core/integer/bits.ts';

/** The least and the greatest value, both unsigned. */
export type Range = readonly [bigint, bigint];

/** `bits` is zero wherever `unknown` is set. */
export interface Partial {
  readonly bits: bigint;
  readonly unknown: bigint;
  /** Bits alone lose an inexact float within a few operations, since a small error may carry into many of them. */
  readonly range?: Range | undefined;
  /** It is one of these. A difference of close floats is small and has either sign, which no single range can say. */
  readonly cases?: readonly Partial[] | undefined;
}

export const anyValue = (width: number): Partial => ({ bits: 0n, unknown: allOnes(width) });

export const rangeOf = ({ bits, unknown, range }: Partial): Range => range ?? [bits, bits | unknown];

/** All numbers in a range have the leading bits that its ends have in common. */
export function within({ bits, unknown }: Partial, [least, greatest]: Range): Partial {
  const open = unknown & allOnes(bitLength(least ^ greatest));
  const known = bits | (least & (unknown ^ open));
  return { bits: known, unknown: open, range: [max(least, known), min(greatest, known | open)] };
}

export const casesOf = (x: Partial): readonly Partial[] => x.cases ?? [x];

/** What holds of both. */
function common(x: Partial, y: Partial): Partial {
  const unknown = x.unknown | y.unknown | (x.bits ^ y.bits);
  const [[leastX, mostX], [leastY, mostY]] = [rangeOf(x), rangeOf(y)];
  return { bits: x.bits & ~unknown, unknown, range: [min(leastX, leastY), max(mostX, mostY)] };
}

/** Any of the options. It keeps at most two cases, which lie on either side of the widest gap. */
export function oneOf(options: readonly Partial[]): Partial {
  const sorted = options.flatMap(casesOf).sort((x, y) => Number(rangeOf(x)[0] - rangeOf(y)[0]));
  let [all, widest, split] = [sorted[0], 0n, 0];
  for (const [index, option] of sorted.entries()) {
    const gap = rangeOf(option)[0] - rangeOf(all)[1];
    if (gap > widest) [widest, split] = [gap, index];
    all = common(all, option);
  }
  return split === 0 ? all : { ...all, cases: [sorted.slice(0, split).reduce(common), sorted.slice(split).reduce(common)] };
}
