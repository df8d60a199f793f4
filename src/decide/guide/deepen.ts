// When random inputs are not enough, and what a guided search then adds to their result.
import type { Comparison } from '../../compare/comparison.ts';
import { computeInTime, OutOfTime, TIME_RAN_OUT } from '../../support/deadline.ts';
import { realRunSeeds } from '../real-runs/seeds.ts';
import type { Judge } from '../confirm/judge.ts';
import { CodeMap } from '../coverage/code-map.ts';
import { cachedRig, type Rig } from '../search/rig.ts';
import { conclude, isOpen, refusal, type Tested, untested } from '../search/tested.ts';
import { SMALL } from './effort.ts';
import { guidedSearch, type Plan } from './guide.ts';

/** In instructions of the source and its callees. To build a larger program costs more than to run it. */
const LARGE = 1000;

export const isLarge = ({ size = 0 }: Comparison): boolean => size > LARGE;

/** A large program is built only once, for a search that is guided from the start. */
export function guidedAtOnce(judge: Judge, rig: Rig): Tested | undefined {
  const { comparison, options } = judge;
  if (options.guided === false || !isLarge(comparison) || comparison.identical || comparison.runsWorkgroup?.(options))
    return undefined;
  return guidedFromStart(judge, rig);
}

export function guidedFromStart(judge: Judge, rig: Rig, plan?: Plan): Tested {
  return deepen({ ...untested(judge, 'inconclusive', TIME_RAN_OUT), map: new CodeMap() }, rig, plan);
}

/**
 * A loop or a call can go many ways through the same blocks, so reaching them all does not settle it. But whoever names a
 * number of inputs wants no more work than it takes to reach all code.
 */
export function guidanceFor({ result, map, judge }: Tested, looped: boolean): 'none' | 'now' | 'after the solver' {
  if (!map || !isOpen(result)) return 'none';
  if (judge.comparison.runsWorkgroup?.(judge.options)) return map.unreached.length > 0 ? 'now' : 'none';
  const isCounted = judge.options.inputs !== undefined && judge.options.guided === undefined;
  const isSimple = isCounted || (!looped && map.instructions <= SMALL);
  if ((isSimple && map.unreached.every(({ code }) => code.isFirst)) || judge.comparison.identical) return 'none';
  const runsLong = looped && result.undecided > 0;
  return judge.options.prove === false || runsLong || map.instructions > SMALL ? 'now' : 'after the solver';
}

export function deepen(tested: Tested, rig = cachedRig(), plan?: Plan): Tested {
  const { judge, map, result } = tested;
  if (!map) return tested;
  try {
    return computeInTime(() => {
      const search = guidedSearch(rig, judge, map, plan ?? { seeds: realRunSeeds(rig, judge) });
      map.hasOpenDifference = search.hasDoubtAboutAddresses && map.instructions > SMALL;
      const findings = {
        ...search,
        inputs: result.inputs + search.inputs,
        defined: result.defined + search.defined,
        undecided: result.undecided + search.undecided,
        doubtful: [...tested.doubtful, ...search.doubtful],
      };
      const deepened = {
        ...conclude(judge, {}, findings, map),
        isProofUnlikely: map.instructions > SMALL && (search.lastLimit !== undefined || judge.comparison.isUnprovable),
      };
      // The reason that stands may be the solver's, or an excuse for a difference that was found.
      const keepsReason = deepened.result.verdict === result.verdict && result.inputs > 0 && !search.failing;
      return keepsReason ? { ...deepened, result: { ...deepened.result, reason: result.reason } } : deepened;
    });
  } catch (error) {
    return error instanceof OutOfTime ? tested : refusal(judge, error);
  }
}

/** Makes up for the guidance that was left until after the solver, if the result is still open. */
export function deepenIfAwaited(tested: Tested): Tested {
  return tested.awaitsGuidance && isOpen(tested.result) ? deepen(tested) : tested;
}
