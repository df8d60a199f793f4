// The whole check: testing first, and the solver for what testing leaves open.
import type { CheckOptions, Comparison, Result } from '../compare/comparison.ts';
import { examine, isOpen } from './search/examine.ts';

/** Where undef arguments are likely to break a proof, it takes the user's word to leave them out. */
function mindingUndef(result: Result, comparison: Comparison, { undefInputs }: CheckOptions): Result {
  const reused = result.verdict === 'proved' && !result.reason && typeof undefInputs !== 'boolean' && comparison.reusedArgument;
  if (!reused) return result;
  const reason = `the target uses ${reused} more often, so a proof needs --disable-undef-input`;
  return { ...result, verdict: 'tested', reason, assumptions: undefined };
}

/** A result for each comparison, in order. Those that are known come out before the solver is asked about the next. */
export async function* decideInParts(comparisons: readonly Comparison[], options: CheckOptions = {}): AsyncGenerator<Result[]> {
  const known: Result[] = [];
  for (const tested of examine(comparisons, options)) {
    const asksSolver = options.prove !== false && isOpen(tested.result);
    if (asksSolver && known.length > 0) yield known.splice(0);
    const result = asksSolver ? await (await import('./prove/prove.ts')).prove(tested) : tested.result;
    known.push(mindingUndef(result, tested.judge.comparison, options));
  }
  yield known;
}

export async function decide(comparisons: readonly Comparison[], options: CheckOptions = {}): Promise<Result[]> {
  const parts: Result[][] = [];
  for await (const part of decideInParts(comparisons, options)) parts.push(part);
  return parts.flat();
}
