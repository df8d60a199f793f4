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

/** To confirm a suspect costs as much as hundreds of trials. So unless it is this cheap, so many more look for a cheaper one. */
const CHEAP = { work: 100_000, trials: 24 };

export function exploreWorkgroups({ engine }: Rig, search: Search, judge: Judge): void {
  const { storage } = engine;
  const { seed = 0, inputs = Infinity } = judge.options;
  const workDone = (): number => Number(storage.read(STEP_METER, 0));
  const suspects: { trial: number; cost: number }[] = [];
  let next = 0;
  const seedOf = (trial: number): bigint => (BigInt(seed) << 32n) + BigInt(trial);
  const judgeSuspects = (): void => {
    for (const { trial } of suspects.splice(0).sort((one, other) => one.cost - other.cost)) {
      if (!search.failing) search.run(seedOf(trial), 1);
    }
  };
  const looksFurther = (): boolean =>
    suspects.length > 0 && suspects.at(-1)!.cost > CHEAP.work && next < Math.min(inputs, suspects[0].trial + CHEAP.trials);

  engine.useFewRecords(RECORDS_OF_WORKGROUP);
  storage.write(STEP_METER, 0, 0, 0n);
  STAGES.forEach(({ steps, work, trials }, stage) => {
    storage.write(CONTROLS, Control.leastSteps, 0, BigInt(steps));
    while (!search.failing && next < Math.min(inputs, trials) && workDone() < work) {
      if (stage >= ALWAYS && search.defined >= LEAST_DEFINED) return;
      do {
        const [trial, before] = [next++, workDone()];
        search.run(seedOf(trial), 1, false);
        if (search.lastEnd?.kind === 'fault') suspects.push({ trial, cost: workDone() - before });
      } while (looksFurther());
      judgeSuspects();
    }
  });
}
