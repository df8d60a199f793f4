// Runs one compiled comparison on random inputs, and hands the suspects to the judge.
import { MOST_DISTINCT } from '../../compare/comparison.ts';
import type { Trap } from '../../core/language/program.ts';
import type { Witness } from '../../core/language/witness.ts';
import { choicesMade, metAddress, metUnknown } from '../../model/values/choice.ts';
import { OUT_OF_STEPS, STEP_METER } from '../../model/outcomes.ts';
import { ORDER_DECIDES, orderMatters } from '../../model/workgroup/races.ts';
import type { Tally } from '../../engines/wasm/engine.ts';
import { OUT_OF_ROOM } from '../../engines/wasm/runtime.ts';
import type { Judge } from '../confirm/judge.ts';
import type { Marks } from '../coverage/marks.ts';
import { Control, CONTROLS } from '../inputs/dice.ts';
import { clearLog, loggedEntries, loggedWitness } from '../inputs/input-log.ts';
import { retryWithOtherChoices } from './retry.ts';
import type { Rig } from './rig.ts';

/** Without `--inputs`: at most this many inputs, and about this many core operations. */
const MOST_INPUTS = 1 << 16;
const MOST_OPERATIONS = 40_000_000;
/** A smaller one that always runs out of steps is most likely a fuzzer's endless loop. */
const LARGE_PROGRAM = 4000;
/** Steps and inputs. The round for undef arguments comes on top of a whole search, so it gets only the first. */
const LONG_RUNS = [
  [1n << 18n, 8],
  [1n << 22n, 2],
] as const;
const FIRST_ROUND = 256;
/** A trial that runs wild would fill tables of the full size, which take some 400 MB. They are the last resort. */
const RECORDS = { screening: 1 << 16, usual: 1 << 18 };
/**
 * Interpreter steps for suspects that turn out to be none, for each input asked for and at the least. If some stayed in doubt,
 * more get a glance each, without splitting: on a NaN or a zero, even an approximate result is known.
 */
const JUDGING_STEPS = { perInput: 20, least: 20_000, forPrime: 100_000, forWorkgroups: 10_000_000, forGlances: 3_000_000 };
/** A suspect that reads this much less than all before it is judged in any case, since less can be wrong with its input. */
const MUCH_SHORTER = 0.85;
const MOST_UNDECIDED_KEPT = 8;
const MOST_FRUITLESS_RETRIES = 32;
/** In entries of the log, by which the search for a shorter failing input also counts its work. */
const SHORT_INPUT = 100;
const SHORTENING = { trials: 4000, entries: 1_000_000 };

export class Search {
  inputs = 0;
  defined = 0;
  undecided = 0;
  /** An input that the judge confirmed. */
  failing: Witness | undefined;
  /** Inputs that fault for the source's choices that were tried. */
  readonly doubtful: Witness[] = [];
  /** One of those used the address of a local, and no approximate number. */
  hasDoubtAboutAddresses = false;
  hasLackedRoom = false;
  lastLimit: Trap | undefined;
  lastDiscard: Trap | undefined;
  /** How the last trial ended, unless it returned. */
  lastEnd: Trap | undefined;
  readonly #marks: Marks | undefined;
  readonly #rig: Rig;
  readonly #program: number;
  readonly #judge: Judge;
  /** Spent on suspects for which the source made choices, and on the others, so that neither starves the other. */
  readonly #wasted = [0, 0];
  #shortestJudged = Infinity;
  /** About what a trial costs outside loops. Only `explore` knows it, and has trials that can be run again. */
  #size: number | undefined;
  #fruitlessRetries = 0;

  /** A trial that only the judge found defined never got to the end, where the others are counted. */
  readonly #judgedDefined = new Set<string>();

  constructor(rig: Rig, program: number, judge: Judge, marks?: Marks) {
    this.#marks = marks;
    this.#rig = rig;
    this.#program = program;
    this.#judge = judge;
  }

  #isClearedByRetrying(seed: bigint): boolean {
    const { engine } = this.#rig;
    if (this.#size === undefined || engine.storage.get(choicesMade.source) === 0n) return false;
    if (this.#fruitlessRetries >= MOST_FRUITLESS_RETRIES) return false;
    const ending = retryWithOtherChoices(engine, this.#program, seed, this.#size);
    if (ending === undefined) this.#fruitlessRetries++;
    if (ending === 'return') this.defined++;
    return ending !== undefined;
  }

  #examine(): void {
    const { storage } = this.#rig.engine;
    const judge = this.#judge;
    const account = [choicesMade.source, metUnknown, metAddress].some((flag) => storage.get(flag) !== 0n) ? 1 : 0;
    const least = judge.comparison.runsWorkgroup?.(judge.options) ? JUDGING_STEPS.forWorkgroups : JUDGING_STEPS.least;
    const allowance = Math.max(least, JUDGING_STEPS.perInput * (judge.options.inputs ?? 4 * this.inputs + 8192));
    const overdrawn = this.#wasted[account] - allowance;
    const glances = this.doubtful.length > 0 && judge.options.inputs === undefined && judge.options.guided !== false;
    const length = loggedEntries(storage);
    const isShortest = judge.options.guided !== false && length < MUCH_SHORTER * this.#shortestJudged;
    if (overdrawn > (glances ? JUDGING_STEPS.forGlances : 0) && !isShortest) return void this.undecided++;
    this.#shortestJudged = Math.min(this.#shortestJudged, length);
    const witness = loggedWitness(storage, this.#rig.ports);
    const before = judge.work;
    // Of all suspects, the first that no other choice has cleared is the likeliest to be a fault.
    const isPrime = this.#fruitlessRetries === 1 && this.#wasted[account] === 0;
    const budget = isPrime ? Math.max(JUDGING_STEPS.forPrime, allowance / 4) : allowance / 4;
    const judgement = judge.judge(witness, overdrawn > 0 ? 0 : budget);
    this.#wasted[account] += judge.work - before + 200;
    if (judgement.kind === 'confirmed') this.failing = witness;
    if (judgement.kind === 'undecided') {
      this.undecided++;
      this.lastLimit = judgement.limit ?? this.lastLimit;
      if (judgement.fault && this.doubtful.length < MOST_UNDECIDED_KEPT) this.doubtful.push(witness);
      if (judgement.fault && storage.get(metAddress) !== 0n && storage.get(metUnknown) === 0n) this.hasDoubtAboutAddresses = true;
    } else if (judgement.kind === 'confirmed' || judgement.defined) {
      this.defined++;
      this.#marks?.gatherLastTrial(storage);
      if (this.#judgedDefined.size < MOST_DISTINCT) this.#judgedDefined.add(witness.toString());
    }
  }

  get distinctJudged(): number {
    return this.#judgedDefined.size;
  }

  /** Whether any trial of `explore` went round a loop, or made a call. */
  get looped(): boolean {
    return this.#rig.engine.storage.read(STEP_METER, 0) > 0n;
  }

  /** A difference is no suspect where the order of atomics may explain it, since the judge would only find that out at length. */
  #tally(seed: bigint, count: number): Tally {
    const { engine } = this.#rig;
    const tally = engine.run(this.#program, seed, count);
    if (!tally.fault || engine.storage.get(orderMatters) === 0n) return tally;
    return { ...tally, limited: tally.limited + 1, fault: undefined, lastLimit: ORDER_DECIDES, last: ORDER_DECIDES };
  }

  /** Runs `count` trials from `seed` on, unless one fails. A suspect that it does not `judge` is not counted. */
  run(seed: bigint, count: number, judges = true): void {
    const { storage } = this.#rig.engine;
    // A program that does not use them would leave another's values there.
    storage.clear(choicesMade.source);
    storage.clear(metUnknown);
    storage.clear(metAddress);
    storage.clear(orderMatters);
    clearLog(storage);
    for (let done = 0; done < count && !this.failing;) {
      const tally = this.#tally(seed + BigInt(done), count - done);
      const ran = tally.returned + tally.discarded + tally.limited + (tally.fault ? 1 : 0);
      done += ran;
      this.inputs += tally.fault && !judges ? ran - 1 : ran;
      this.defined += tally.returned;
      this.undecided += tally.limited;
      this.lastLimit = tally.lastLimit ?? this.lastLimit;
      this.hasLackedRoom ||= tally.lastLimit?.reason === OUT_OF_ROOM.reason;
      this.lastEnd = tally.last;
      if (tally.last?.kind === 'discard') this.lastDiscard = tally.last;
      if (tally.fault && judges && !this.#isClearedByRetrying(seed + BigInt(done - 1))) this.#examine();
    }
  }

  /**
   * Looks for a trial that fails as the last one did but does less, since the interpreter is slow to shrink a long one.
   * `prepare` gives the seed of each trial, and `keep` is told when the last one was the shortest so far.
   */
  shorten(prepare: (trial: number) => bigint, keep?: () => void): void {
    const { engine, ports } = this.#rig;
    const { storage } = engine;
    const fault = this.lastEnd;
    let [least, work] = [loggedEntries(storage), 0];
    if (!this.failing || this.#judge.options.explain === false) return;
    let shortest: Witness | undefined;
    for (let trial = 0; least > SHORT_INPUT && trial < SHORTENING.trials && work < SHORTENING.entries; trial++) {
      const ending = engine.run(this.#program, prepare(trial), 1).fault;
      const entries = loggedEntries(storage);
      work += entries;
      if (ending !== fault || entries > 0.9 * least) continue;
      [least, shortest] = [entries, loggedWitness(storage, ports)];
      keep?.();
    }
    if (shortest && this.#judge.judge(shortest).kind === 'confirmed') this.failing = shortest;
  }

  /** `size` is about what a trial costs outside loops. No clock is read, so a seed always gives the same result. */
  explore(size: number, takesInput: boolean, room?: 'all'): void {
    const { storage } = this.#rig.engine;
    const { seed = 0, inputs, guided } = this.#judge.options;
    const first = BigInt(seed) << 32n;
    this.#size = size;
    const operations = (): number => this.inputs * size + 8 * Number(storage.read(STEP_METER, 0));
    this.#rig.engine.useFewRecords(guided === false ? RECORDS.screening : RECORDS.usual);
    storage.write(STEP_METER, 0, 0, 0n);
    storage.write(CONTROLS, Control.leastSteps, 0, 0n);

    if (!takesInput) this.run(first, 1);
    else if (inputs !== undefined) this.run(first, inputs);
    else {
      while (!this.failing && this.inputs < MOST_INPUTS && operations() < MOST_OPERATIONS / 2) {
        this.run(first + BigInt(this.inputs), this.inputs || Math.min(FIRST_ROUND, Math.ceil(MOST_OPERATIONS / size)));
      }
    }

    this.shorten((trial) => first + BigInt(this.inputs + trial));

    // A program that always runs long gets a few inputs with many more steps.
    if (room) this.#rig.engine.useFewRecords();
    for (const [steps, count] of this.#judge.options.undefInputs === 'arguments' ? LONG_RUNS.slice(0, 1) : LONG_RUNS) {
      const isShortOfSteps = this.lastLimit?.reason === OUT_OF_STEPS && (inputs === undefined || size >= LARGE_PROGRAM);
      if (this.defined > 0 || !((room && this.hasLackedRoom) || isShortOfSteps)) return;
      storage.write(CONTROLS, Control.leastSteps, 0, steps);
      this.run(first + BigInt(this.inputs), takesInput ? count : 1);
    }
  }
}
