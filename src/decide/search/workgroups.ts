// The search for a comparison whose every trial runs a workgroup. Only some hundreds are affordable, so short ones come first.
import { STEP_METER } from '../../model/outcomes.ts';
import type { Judge } from '../confirm/judge.ts';
import type { Marks } from '../coverage/marks.ts';
import { Control, CONTROLS } from '../inputs/dice.ts';
import type { Rig } from './rig.ts';
import type { Search } from './search.ts';

/** In instructions that lanes run. Each stage allows a trial more `steps` in loops, and ends when that much `work` is done. */
const STAGES = [
  { steps: 1 << 15, work: 3_000_000, trials: 200 },
  { steps: 1 << 18, work: 12_000_000, trials: 400 },
  // These run only while some code has not.
  { steps: 1 << 18, work: 30_000_000, trials: 4000 },
  { steps: 1 << 21, work: 60_000_000, trials: 4400 },
];
const ALWAYS = 2;
/** Enough to meet each pattern of memory with each order of the waves. */
const LEAST_DEFINED = 24;

export function exploreWorkgroups({ engine }: Rig, search: Search, judge: Judge, marks: Marks | undefined): void {
  const { storage } = engine;
  const { seed = 0, inputs = Infinity } = judge.options;
  const first = BigInt(seed) << 32n;
  const isSettled = (): boolean => {
    marks?.record(storage, search);
    return search.defined >= LEAST_DEFINED && !marks?.map.unreached.length;
  };
  engine.useFewRecords();
  storage.write(STEP_METER, 0, 0, 0n);
  STAGES.forEach(({ steps, work, trials }, stage) => {
    storage.write(CONTROLS, Control.leastSteps, 0, BigInt(steps));
    while (!search.failing && search.inputs < Math.min(inputs, trials) && storage.read(STEP_METER, 0) < work) {
      if (stage >= ALWAYS && isSettled()) return;
      search.run(first + BigInt(search.inputs), 1);
    }
  });
}
