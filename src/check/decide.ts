// The whole check: testing first, and the solver for what testing leaves open.
import type { CheckOptions, Comparison, Result } from './comparison.ts';
import { examine } from './test.ts';

export const isOpen = ({ verdict }: Result): boolean => verdict === 'tested' || verdict === 'inconclusive';

/** Where undef arguments are likely to break a proof, it takes the user's word to leave them out. */
function mindingUndef(result: Result, comparison: Comparison, { undefInputs }: CheckOptions): Result {
  const reused = result.verdict === 'proved' && !result.reason && typeof undefInputs !== 'boolean' && comparison.reusedArgument;
  if (!reused) return result;
  const reason = `the target uses ${reused} more often, so a proof needs --disable-undef-input`;
  return { ...result, verdict: 'tested', reason, assumptions: undefined };
}

export async function decide(comparisons: readonly Comparison[], options: CheckOptions = {}): Promise<Result[]> {
  const results: Result[] = [];
  for (const tested of examine(comparisons, options)) {
    const asksSolver = options.prove !== false && isOpen(tested.result);
    const result = asksSolver ? await (await import('./prove.ts')).prove(tested) : tested.result;
    results.push(mindingUndef(result, tested.judge.comparison, options));
  }
  return results;
}
