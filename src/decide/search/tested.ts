// What testing has found out about a comparison.
import type { Remarks, Result } from '../../compare/comparison.ts';
import type { Witness } from '../../core/language/witness.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import type { Judge } from '../confirm/judge.ts';
import type { CodeMap } from '../coverage/code-map.ts';
import { shortfallOf } from '../coverage/rule.ts';
import { describeFailure } from '../explain/counterexample.ts';
import type { Search } from './search.ts';

export interface Tested {
  readonly result: Result;
  readonly judge: Judge;
  /** Inputs that fault for the source's choices that were tried; a solver may rule out the rest. */
  readonly doubtful: readonly Witness[];
  /** What was reached, unless that was not asked for. */
  readonly map?: CodeMap;
  /** It is not small and has had a guided search, which met runs that it could not follow or what no proof covers. */
  readonly isProofUnlikely?: boolean;
  /** A guided search might find more, and has been left until the solver has had its turn. */
  readonly awaitsGuidance?: boolean;
}

/** Whether testing has left something for a solver to decide. */
export const isOpen = ({ verdict }: Result): boolean => verdict === 'tested' || verdict === 'inconclusive';

export function untested(judge: Judge, verdict: Result['verdict'], reason: string): Tested {
  return {
    judge,
    doubtful: [],
    result: { function: judge.comparison.name, verdict, reason, inputs: 0, defined: 0, undecided: 0 },
  };
}

export function refusal(judge: Judge, error: unknown): Tested {
  if (error instanceof Unsupported) return untested(judge, 'unsupported', error.message);
  if (error instanceof InputError) return untested(judge, 'error', error.message);
  if (!(error instanceof Error)) return untested(judge, 'error', `internal error: ${error}`);
  return untested(judge, 'error', `internal error: ${process.env.REFUTE_DEBUG ? error.stack : error.message}`);
}

export type Findings = Pick<Search, 'inputs' | 'defined' | 'undecided' | 'failing' | 'doubtful' | 'lastLimit' | 'lastDiscard'>;

export function conclude(judge: Judge, remarks: Remarks, search: Findings, map?: CodeMap): Tested {
  const { inputs, defined, undecided, failing, doubtful } = search;
  const counts = { function: judge.comparison.name, inputs, defined, undecided, coverage: map?.coverage };
  if (failing) {
    return { judge, doubtful: [], result: { ...counts, ...describeFailure(judge, failing) } };
  }
  const obstacle = doubtful.length > 0 ? "the source's choices could not all be ruled out" : search.lastLimit?.reason;
  const discard = search.lastDiscard?.detail ? ` (it ${search.lastDiscard.detail})` : '';
  const reason =
    remarks.nothingToObserve ?? (defined > 0 ? undefined : (obstacle ?? `the source was undefined on every input${discard}`));
  const verdict: Pick<Result, 'verdict' | 'reason'> = reason ? { verdict: 'inconclusive', reason } : { verdict: 'tested' };
  return { judge, doubtful, map, result: Object.assign(counts, verdict) };
}

/** Why a result that is `tested` so far does not deserve to be, if so. */
export function fallsShort({ result, map, judge }: Tested): string | undefined {
  // A function without arguments may have just one input, whose trials differ in the source's choices.
  const undecided = judge.comparison.origin?.fn.parameters.length === 0 ? 0 : result.undecided;
  const shortfall = result.verdict === 'tested' && map ? shortfallOf(map, { undecided }) : undefined;
  return shortfall && !judge.comparison.identical ? shortfall : undefined;
}

/** The result, once nothing else is left to try. */
export function mindingCoverage(tested: Tested): Result {
  const reason = fallsShort(tested);
  return reason ? { ...tested.result, verdict: 'inconclusive', reason } : tested.result;
}
