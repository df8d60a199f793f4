// The search for a comparison whose every trial runs a workgroup. Only some hundreds are affordable, so short ones come first.
import { STEP_METER } from '../../model/outcomes.ts';
import type { Judge } from '../confirm/judge.ts';
import { Control, CONTROLS } from '../inputs/dice.ts';
import type { Rig } from './rig.ts';
import type { Search } from './search.ts';

/** In instructions that lanes run. Each stage allows a trial more `steps` in loops, and ends when that much `work` is done. */
const STAGES = [
  { steps: 1 << 15, work: 3_000_000, trials: 200 },
  { steps: 1 << 18, work: 12_000_000, trials: 400 },
  // These run only while few inputs were defined. For code that has not run, a guided search follows.
  { steps: 1 << 18, work: 24_000_000, trials: 2000 },
  { steps: 1 << 22, work: 40_000_000, trials: 2100 },
];
/** Words of memory. A trial that touches more would take the interpreter too long to confirm. */
export const RECORDS_OF_WORKGROUP = 1 << 18;
const ALWAYS = 2;
/** Enough to meet each pattern of memory with each order of the waves. */
const LEAST_DEFINED = 24;

export function exploreWorkgroups({ engine }: Rig, search: Search, judge: Judge): void {
  const { storage } = engine;
  const { seed = 0, inputs = Infinity } = judge.options;
  const first = BigInt(seed) << 32n;
  engine.useFewRecords(RECORDS_OF_WORKGROUP);
  storage.write(STEP_METER, 0, 0, 0n);
  STAGES.forEach(({ steps, work, trials }, stage) => {
    storage.write(CONTROLS, Control.leastSteps, 0, BigInt(steps));
    while (!search.failing && search.inputs < Math.min(inputs, trials) && storage.read(STEP_METER, 0) < work) {
      if (stage >= ALWAYS && search.defined >= LEAST_DEFINED) return;
      search.run(first + BigInt(search.inputs), 1);
    }
  });
}
