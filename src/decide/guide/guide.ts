// The guided search: keeps the tapes that reach something new, and mutates them. It counts its work, and reads no clock.
import { Random } from '../../core/random.ts';
import { builderWithEarlyLimbs } from '../../engines/wasm/early-limbs.ts';
import { OUT_OF_STEPS, STEP_METER } from '../../model/outcomes.ts';
import type { Judge } from '../confirm/judge.ts';
import type { CodeMap } from '../coverage/code-map.ts';
import { countDistinctInput, distinctInputs, forgetDistinctInputs } from '../coverage/distinct.ts';
import { shortfallOf } from '../coverage/rule.ts';
import { fillPool, profileOf } from '../inputs/constants.ts';
import { Control, CONTROLS, seedWithMood, startTrialWithGivenSteps } from '../inputs/dice.ts';
import { GIVEN_TAPE, READ_TAPE, Tape } from '../inputs/tape.ts';
import { cellsRead, GIVEN_LENGTH, loadTape } from '../inputs/taped.ts';
import type { Seeds } from '../real-runs/seeds.ts';
import { buildWithProbes, type Rig } from '../search/rig.ts';
import { Search } from '../search/search.ts';
import { RECORDS_OF_WORKGROUP } from '../search/workgroups.ts';
import { Corpus, type Entry } from './corpus.ts';
import { type Effort, MOST_STEPS, usualEffort } from './effort.ts';
import { Mutator, type Parent } from './mutate.ts';
import { Readings, Sensors } from './sensors.ts';

/** In instructions of the two programs. */
const Cost = { trial: 150, cell: 10, call: 2 };

export interface Plan {
  readonly seeds: Seeds;
  readonly effort?: Effort;
  /** Is told at the end of the inputs that are worth trying on a like program, the failing one first, and of the work done. */
  keep?(tapes: Tape[], work: number): void;
}

/** In cells. A larger seed is tried last, since a fault is slow to confirm on it and hard to read. */
const LARGE_SEED = 2000;
const FIRST_TRIALS = 64;
/** The `usual` steps of a trial, and the most trials and work for one parent. A workgroup does as much as hundreds of threads. */
const PACES = {
  thread: { usual: 1 << 10, round: { trials: 24, work: 60_000 } },
  workgroup: { usual: 1 << 16, round: { trials: 24, work: 1_000_000 } },
};
/** Of the work, that for trials which are given more steps. */
const LONG_TRIALS = { share: 0.15, allowance: 1_000_000 };
const EVERY_VISIT = 2 ** 30;

class Guide {
  readonly search: Search;
  readonly #rig: Rig;
  readonly #pace: typeof PACES.thread;
  readonly #map: CodeMap;
  readonly #effort: Effort;
  readonly #sensors: Sensors;
  readonly #readings: Readings;
  readonly #random: Random;
  readonly #corpus: Corpus;
  readonly #mutator: Mutator;
  readonly #given: Tape;
  readonly #read: Tape;
  /** What every trial costs, for declaring globals and the like. */
  readonly #overhead: number;
  readonly #instructions: number;
  /** Of the last trial. */
  #seed = 0n;
  #isParentDefined = false;
  #work = 0;
  #longWork = 0;
  #workAtProgress = 0;
  #unreached: number;

  constructor(rig: Rig, judge: Judge, map: CodeMap, effort: Effort) {
    const { engine } = rig;
    this.#effort = effort;
    this.#rig = rig;
    this.#pace = judge.comparison.runsWorkgroup?.(judge.options) ? PACES.workgroup : PACES.thread;
    this.#map = map;
    this.#sensors = new Sensors(map);
    const b = builderWithEarlyLimbs({ name: judge.comparison.name, parameters: [64] });
    startTrialWithGivenSteps(b, b.function.parameters[0]);
    loadTape(b);
    buildWithProbes(b, judge, rig.tapedInputs, this.#sensors);
    countDistinctInput(b);
    const program = b.finish();
    const [refusal] = engine.load([program]);
    if (refusal) throw refusal;

    const { constants } = profileOf(program);
    fillPool(engine.storage, constants);
    forgetDistinctInputs(engine.storage);
    engine.storage.clear(cellsRead);
    engine.useFewRecords(this.#pace === PACES.workgroup ? RECORDS_OF_WORKGROUP : effort.records);
    this.search = new Search(rig, 0, judge);
    this.#overhead = Cost.trial + Cost.call * program.blocks[0].instructions.filter(({ op }) => op === 'call').length;
    this.#readings = new Readings(this.#sensors, engine.storage);
    this.#given = new Tape(engine.storage.words(GIVEN_TAPE), 0);
    this.#read = new Tape(engine.storage.words(READ_TAPE), 0);
    this.#random = new Random(judge.options.seed ?? 0);
    this.#corpus = new Corpus(this.#sensors.sites, map, this.#random);
    this.#mutator = new Mutator(this.#random, this.#given, constants, this.#corpus.entries);
    this.#unreached = map.unreached.length;
    this.#instructions = map.instructions;
  }

  #announceTape(sampledVisit: number): void {
    this.#readings.reset(sampledVisit);
    this.#rig.engine.storage.write(GIVEN_LENGTH, 0, 0, BigInt(this.#given.length));
  }

  /** Runs the given tape. */
  #run(steps: number, isCalm: boolean, sampledVisit = EVERY_VISIT): { isDefined: boolean; ranOut: boolean; cost: number } {
    const { storage } = this.#rig.engine;
    const [search, readings] = [this.search, this.#readings];
    const { defined } = search;
    this.#announceTape(sampledVisit);
    storage.write(CONTROLS, Control.leastSteps, 0, BigInt(steps));
    storage.write(STEP_METER, 0, 0, 0n);
    this.#seed = seedWithMood(this.#random, isCalm);
    search.run(this.#seed, 1);
    this.#read.length = Number(storage.get(cellsRead));

    let cost = this.#overhead + Cost.cell * (this.#read.length + this.#given.length / 4);
    cost += Math.min(Number(storage.read(STEP_METER, 0)), 2 * steps);
    for (let index = readings.visited - 1; index >= 0; index--) {
      const site = readings.site(index);
      cost += readings.count(site) * this.#sensors.sites[site].instructions;
    }
    this.#work += cost;
    return { isDefined: search.defined > defined, ranOut: search.lastEnd?.reason === OUT_OF_STEPS, cost };
  }

  #visitedUnreached(): boolean {
    for (let index = 0; index < this.#readings.visited; index++)
      if (this.#sensors.sites[this.#readings.site(index)].block?.isReached === false) return true;
    return false;
  }

  #countUndefinedVisits(): void {
    for (let index = 0; index < this.#readings.visited; index++) {
      const { block } = this.#sensors.sites[this.#readings.site(index)];
      if (block) block.undefinedVisits++;
    }
  }

  #markReached(sites: readonly number[]): void {
    for (const site of sites) {
      const { block } = this.#sensors.sites[site];
      if (!block || block.isReached) continue;
      block.isReached = true;
      this.#unreached--;
      this.#workAtProgress = this.#work;
    }
  }

  /** Runs the given tape and keeps it if it is new. If it was cut short on its way to an end, it runs again with more steps. */
  #try(steps: number, isCalm = !this.#random.chance(1 / 16), isRetry = false): void {
    const { isDefined, ranOut, cost } = this.#run(steps, isCalm);
    if (steps > 16 * this.#pace.usual) this.#longWork += cost;
    const news = this.#corpus.observe(this.#readings, isDefined);
    if (news.length > 0) this.#corpus.add({ tape: this.#read.copy(), isDefined, steps, cost }, news);
    if (this.search.lastEnd?.kind === 'fault' && !isDefined)
      this.#corpus.addSuspect(cost, () => ({ tape: this.#read.copy(), isDefined: true, steps, cost }));
    if (isDefined) this.#markReached(news);
    else if (this.search.lastEnd?.kind === 'discard') this.#countUndefinedVisits();

    const spare = LONG_TRIALS.allowance + LONG_TRIALS.share * this.#work - this.#longWork;
    if (!ranOut || spare <= 0) return;
    // One change to a defined input has led to new code, so that it may be no more than a little too long.
    const isPromising = news.length > 0 || (this.#isParentDefined && this.#visitedUnreached());
    if (!(isPromising || isRetry || this.#random.chance(1 / 16))) return;
    const needed = Math.ceil(steps * Math.max(2 * this.#readings.remainingRuns(), 4));
    const affordable = this.#unreached > 0 ? MOST_STEPS : 16 * this.#pace.usual;
    // A loop without a counter may end at any time.
    const more = needed > affordable && isPromising && steps < 32 * this.#pace.usual ? 32 * this.#pace.usual : needed;
    if (more > Math.max(affordable, 32 * this.#pace.usual) || more > 4 * spare) return;
    this.#give(this.#read);
    this.#try(more, isCalm, true);
  }

  #give(tape: Tape): void {
    this.#given.length = 0;
    this.#given.append(tape);
  }

  /** Runs the entry again, since to keep every entry's samples would take more memory than all else. */
  #parentFrom(entry: Entry, goal?: number): Parent {
    const random = this.#random;
    this.#give(entry.tape);
    this.#run(entry.steps, true, random.chance(0.3) ? EVERY_VISIT : random.below(1 << random.below(5)));
    const samples = this.#readings.samples();
    const followsCall = goal !== undefined && this.#sensors.sites[goal].block?.code.followsCall;
    const aims = followsCall && this.#sensors.sites[goal].width === 0 ? this.#readings.comparisonsAround(goal) : [goal];
    const atGoal = random.chance(0.6) ? samples.filter(({ site }) => aims.includes(site)) : [];
    return { entry, samples, wanted: atGoal.length > 0 ? atGoal : samples.filter(({ site }) => this.#corpus.isUnflipped(site)) };
  }

  #isOver(mostTrials: number): boolean {
    const { perInstruction, whenAllIsReached, otherwise } = this.#effort.patience;
    const lacksFlip = this.#effort.wantsBothWays && this.#corpus.hasChangeUnflipped;
    const patience = this.#unreached > 0 || lacksFlip ? otherwise : whenAllIsReached;
    const factor = this.#corpus.hasSuspects ? (this.#effort.withSuspects ?? 1) : 1;
    const [work, idle] = [this.#work / factor, (this.#work - this.#workAtProgress) / factor];
    if (this.search.failing || this.search.inputs >= mostTrials) return true;
    if (work <= this.#effort.most && idle <= Math.min(patience, this.#longWork + perInstruction * this.#instructions))
      return false;
    return this.#work >= (this.#effort.reserve ?? 0) || shortfallOf(this.#map, { undecided: 0 }) === undefined;
  }

  /** A child may need a little more than its parent took, and now and then gets much more. */
  #stepsAfter(parent: Entry | undefined): number {
    const steps = parent?.isDefined ? Math.min(2 * parent.cost + this.#pace.usual, MOST_STEPS) : this.#pace.usual;
    return this.#random.chance(1 / 16) ? Math.max(steps, 16 * this.#pace.usual) : steps;
  }

  #round(): void {
    const chosen = this.#random.chance(0.05) ? undefined : this.#corpus.choose(this.#pace.round.trials);
    const end = this.#work + this.#pace.round.work;
    const parent = chosen && this.#parentFrom(chosen.entry, chosen.site);
    this.#isParentDefined = parent?.entry.isDefined ?? false;
    for (let trial = 0; trial < this.#pace.round.trials && (trial < 2 || this.#work < end) && !this.search.failing; trial++) {
      if (parent) this.#mutator.mutate(parent);
      else this.#given.length = 0;
      this.#try(this.#stepsAfter(parent?.entry));
    }
  }

  /** Mutates the failing tape, which the last trial read, and goes on from each shorter one that fails too. */
  #shorten(): void {
    const { storage } = this.#rig.engine;
    const lastTrial = (): Parent => {
      this.#read.length = Number(storage.get(cellsRead));
      return {
        entry: { tape: this.#read.copy(), isDefined: true, steps: 0, cost: 0 },
        samples: this.#readings.samples(),
        wanted: [],
      };
    };
    let parent = lastTrial();
    const prepare = (): bigint => {
      this.#mutator.mutate(parent);
      this.#announceTape(this.#random.below(4));
      return this.#seed;
    };
    this.search.shorten(prepare, () => {
      parent = lastTrial();
    });
  }

  /** Seeds are real inputs, so they get all the steps that they need, and are not charged for them. */
  #sow(tapes: readonly Tape[]): void {
    const [work, longWork] = [this.#work, this.#longWork];
    for (const tape of tapes) {
      if (this.search.failing) break;
      this.#give(tape);
      this.#try(this.#effort.stepsOfSeed, true);
    }
    [this.#work, this.#longWork, this.#workAtProgress] = [work, longWork, Math.min(this.#workAtProgress, work)];
  }

  explore({ seeds, keep }: Plan, mostTrials: number): void {
    const tapes = seeds(this.#sensors.layout).sort((one, other) => one.length - other.length);
    this.#sow(tapes.filter(({ length }) => length <= LARGE_SEED));
    for (let trial = 0; trial < FIRST_TRIALS && !this.#isOver(mostTrials); trial++) {
      this.#given.length = 0;
      this.#try(this.#pace.usual, trial % 2 === 0);
    }
    while (!this.#isOver(mostTrials)) this.#round();
    this.#sow(tapes.filter(({ length }) => length > LARGE_SEED));
    while (!this.#isOver(mostTrials)) this.#round();
    this.#map.distinctInputs = Math.max(this.#map.distinctInputs, distinctInputs(this.#rig.engine.storage, this.search));
    keep?.([...(this.search.failing ? [this.#read.copy()] : []), ...this.#corpus.best()], this.#work);
    if (this.search.failing && this.#pace === PACES.thread) this.#shorten();
  }
}

/** Starts from the seeds, and notes in the map what it reaches. The rig's programs are replaced. */
export function guidedSearch(rig: Rig, judge: Judge, map: CodeMap, plan: Plan): Search {
  const guide = new Guide(rig, judge, map, plan.effort ?? usualEffort(judge, map.instructions));
  guide.explore(plan, judge.options.inputs ?? Infinity);
  return guide.search;
}
