// The whole check: testing first, and the solver for what testing leaves open.
import type { CheckOptions, Comparison, Result } from './comparison.ts';
import { examine } from './test.ts';

export const isOpen = ({ verdict }: Result): boolean => verdict === 'tested' || verdict === 'inconclusive';

export async function decide(comparisons: readonly Comparison[], options: CheckOptions = {}): Promise<Result[]> {
  const results: Result[] = [];
  for (const tested of examine(comparisons, options)) {
    const asksSolver = options.prove !== false && isOpen(tested.result);
    results.push(asksSolver ? await (await import('./prove.ts')).prove(tested) : tested.result);
  }
  return results;
}
