// The search for a comparison whose every trial runs a workgroup. Only some hundreds are affordable, so short ones come first.
import type { CheckOptions } from '../../compare/comparison.ts';
import type { Storage } from '../../engines/wasm/storage.ts';
import { STEP_METER } from '../../model/outcomes.ts';
import type { Judge } from '../confirm/judge.ts';
import type { MappedBlock } from '../coverage/code-map.ts';
import type { Marks } from '../coverage/marks.ts';
import { Control, CONTROLS } from '../inputs/dice.ts';
import type { Rig } from './rig.ts';
import type { Search } from './search.ts';

type Wanted = 'inputs' | 'visits';

interface Stage {
  readonly steps: number;
  readonly work: number;
  readonly trials: number;
  readonly wanted?: Wanted;
}

/**
 * In instructions that lanes run. Each stage allows a trial more `steps` in loops, and ends when that much `work` is done, or
 * when it is no longer `wanted`. For code that has not run at all, a guided search follows.
 */
const STAGES: readonly Stage[] = [
  { steps: 1 << 15, work: 3_000_000, trials: 200 },
  { steps: 1 << 18, work: 20_000_000, trials: 1200 },
  { steps: 1 << 18, work: 32_000_000, trials: 2000, wanted: 'inputs' },
  { steps: 1 << 22, work: 48_000_000, trials: 2100, wanted: 'inputs' },
  { steps: 1 << 15, work: 80_000_000, trials: 4000, wanted: 'visits' },
];
/** Words of memory. A trial that touches more would take the interpreter too long to confirm. */
export const RECORDS_OF_WORKGROUP = 1 << 18;
/** Enough to meet each pattern of memory with each order of the waves. */
const LEAST_DEFINED = 24;
/** Of defined inputs to each block that any reaches. A fault seldom shows on the first. */
const LEAST_VISITS = 12;

/** To confirm a suspect costs as much as hundreds of trials. So unless it is this cheap, so many more look for a cheaper one. */
const CHEAP = { work: 100_000, trials: 24 };

/**
 * A large tile is full, and its loop goes round, only with sizes that are too dear to draw at random. So the defined trials that
 * did the most run again with their sizes multiplied, for as long as they stay defined.
 */
const LARGER = { trials: 6, factors: [3, 9, 33], steps: 1 << 21, work: 30_000_000 };

interface Trial {
  readonly number: number;
  readonly steps: number;
  readonly factor: number;
}

interface Done extends Trial {
  readonly cost: number;
}

class Exploration {
  readonly #storage: Storage;
  readonly #search: Search;
  readonly #marks: Marks | undefined;
  readonly #firstSeed: bigint;
  readonly #mostInputs: number;
  readonly #suspects: Done[] = [];
  readonly #defined: Done[] = [];
  readonly #visits = new Map<MappedBlock, number>();
  #next = 0;

  constructor(storage: Storage, search: Search, { seed = 0, inputs = Infinity }: CheckOptions, marks?: Marks) {
    this.#storage = storage;
    this.#search = search;
    this.#marks = marks;
    this.#firstSeed = BigInt(seed) << 32n;
    this.#mostInputs = inputs;
  }

  get #work(): number {
    return Number(this.#storage.read(STEP_METER, 0));
  }

  #run({ number, steps, factor }: Trial, judges: boolean): void {
    this.#storage.write(CONTROLS, Control.leastSteps, 0, BigInt(steps));
    this.#storage.write(CONTROLS, Control.growth, 0, BigInt(factor - 1));
    this.#search.run(this.#firstSeed + BigInt(number), 1, judges);
    this.#storage.write(CONTROLS, Control.growth, 0, 0n);
  }

  /** Returns whether both sides ran to the end and agreed. */
  #try(trial: Trial): boolean {
    const before = this.#work;
    this.#run(trial, false);
    const [done, end] = [{ ...trial, cost: this.#work - before }, this.#search.lastEnd];
    if (end?.kind === 'fault') this.#suspects.push(done);
    if (end) return false;
    this.#defined.push(done);
    for (const block of this.#marks?.ofLastTrial(this.#storage) ?? [])
      this.#visits.set(block, (this.#visits.get(block) ?? 0) + 1);
    return true;
  }

  #judgeSuspects(): void {
    for (const suspect of this.#suspects.splice(0).sort((one, other) => one.cost - other.cost)) {
      if (!this.#search.failing) this.#run(suspect, true);
    }
  }

  #seeksCheaperSuspect(): boolean {
    const suspects = this.#suspects;
    if (suspects.length === 0 || suspects.at(-1)!.cost <= CHEAP.work) return false;
    return this.#next < Math.min(this.#mostInputs, suspects[0].number + CHEAP.trials);
  }

  #lacks(wanted: Wanted): boolean {
    if (wanted === 'inputs') return this.#search.defined < LEAST_DEFINED;
    return [...this.#visits.values()].some((count) => count < LEAST_VISITS);
  }

  runStage({ steps, work, trials, wanted }: Stage): void {
    while (!this.#search.failing && this.#next < Math.min(this.#mostInputs, trials) && this.#work < work) {
      if (wanted && !this.#lacks(wanted)) return;
      do this.#try({ number: this.#next++, steps, factor: 1 });
      while (this.#seeksCheaperSuspect());
      this.#judgeSuspects();
    }
  }

  runLarger(): void {
    const end = this.#work + LARGER.work;
    const mayGoOn = (): boolean => !this.#search.failing && this.#work < end && this.#search.inputs < this.#mostInputs;
    let growing = this.#defined.toSorted((one, other) => other.cost - one.cost).slice(0, LARGER.trials);
    for (const factor of LARGER.factors) {
      growing = growing.filter(({ number }) => {
        const agreed = mayGoOn() && this.#try({ number, steps: LARGER.steps, factor });
        this.#judgeSuspects();
        return agreed;
      });
    }
  }
}

export function exploreWorkgroups({ engine }: Rig, search: Search, judge: Judge, marks?: Marks): void {
  engine.useFewRecords(RECORDS_OF_WORKGROUP);
  engine.storage.write(STEP_METER, 0, 0, 0n);
  const exploration = new Exploration(engine.storage, search, judge.options, marks);
  for (const stage of STAGES) exploration.runStage(stage);
  exploration.runLarger();
}
