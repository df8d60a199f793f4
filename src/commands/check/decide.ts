// Decides part of a pairing. It runs on the main thread or in a worker.
import type { CheckOptions, Comparison, Result } from '../../compare/comparison.ts';
import { decideInParts } from '../../decide/decide.ts';
import { compareFunctions, comparePrograms } from '../../compare/pairs.ts';
import type { Pairing } from './pairings.ts';

export type Sides = Pick<Pairing, 'before' | 'after' | 'names' | 'only' | 'perFunction'>;

/** Some comparisons of a pairing, by their positions. */
export interface Slice<S extends Sides = Pairing> {
  readonly pairing: S;
  readonly positions: number[];
}

const listed = new WeakMap<Sides, readonly Comparison[]>();

export function comparisonsOf(sides: Sides): readonly Comparison[] {
  let comparisons = listed.get(sides);
  if (!comparisons) {
    const { before, after, names, only } = sides;
    comparisons = names
      ? names.map(([source, target]) => compareFunctions({ program: before, name: source }, { program: after, name: target }))
      : comparePrograms(before, after, only === undefined ? undefined : [only]);
    listed.set(sides, comparisons);
  }
  return comparisons;
}

/** A result for each position of each slice, in order and some at a time. */
export async function* decideSlices(slices: readonly Slice<Sides>[], options: CheckOptions): AsyncGenerator<Result[]> {
  const runs: { perFunction: boolean; comparisons: Comparison[] }[] = [];
  for (const { pairing, positions } of slices) {
    const { perFunction = false } = pairing;
    if (runs.at(-1)?.perFunction !== perFunction) runs.push({ perFunction, comparisons: [] });
    runs.at(-1)!.comparisons.push(...positions.map((position) => comparisonsOf(pairing)[position]));
  }
  for (const { perFunction, comparisons } of runs) yield* decideInParts(comparisons, { ...options, perFunction });
}
