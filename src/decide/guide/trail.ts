// The inputs that one function keeps on its way through a pipeline. A step changes little, so they reach most of the next
// version too, and each step needs only a short search of its own.
import type { CheckOptions, Comparison } from '../../compare/comparison.ts';
import type { Tape } from '../inputs/tape.ts';
import { Judge } from '../confirm/judge.ts';
import { cachedRig } from '../search/rig.ts';
import type { Tested } from '../search/tested.ts';
import { guidedFromStart } from './deepen.ts';
import { FIRST_STEP, LATER_STEP, SUSPECTED_STEP } from './effort.ts';

/** For the steps of one function that fall short of `tested`. Each may take a share of what is left. */
const RESERVE = { work: 30_000_000, share: 0.3 };

export class Trail {
  #tapes: Tape[] | undefined;
  #reserve = RESERVE.work;

  test(comparison: Comparison, options: CheckOptions, suspicion?: 'suspected'): Tested {
    const routine = this.#tapes ? LATER_STEP : FIRST_STEP;
    const usual = suspicion ? SUSPECTED_STEP : routine;
    return guidedFromStart(new Judge(comparison, options), cachedRig(), {
      effort: { ...usual, reserve: RESERVE.share * this.#reserve },
      seeds: () => [...(this.#tapes ?? [])],
      keep: (tapes, work) => {
        this.#tapes = tapes;
        this.#reserve -= Math.max(0, work - usual.most);
      },
    });
  }
}
