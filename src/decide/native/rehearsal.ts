// Runs the source on random inputs in WebAssembly, and keeps a script of each run that was defined.
import { HOMES, PAGE } from '../../compare/native/memory-map.ts';
import { commitTrial, MOST_STEPS, SCRIPT, SCRIPT_LENGTH } from '../../compare/native/recorder.ts';
import { Step } from '../../compare/native/script.ts';
import { Builder } from '../../core/builder/builder.ts';
import type { CoreFunction, Trap } from '../../core/language/program.ts';
import type { Witness } from '../../core/language/witness.ts';
import { OUT_OF_STEPS } from '../../model/outcomes.ts';
import type { Judge } from '../confirm/judge.ts';
import { Marks } from '../coverage/marks.ts';
import { fillPool, type Profile, profileOf } from '../inputs/constants.ts';
import { Control, CONTROLS, startTrial } from '../inputs/dice.ts';
import { loggedWitness } from '../inputs/input-log.ts';
import { buildWithProbes, cachedRig } from '../search/rig.ts';
import { Entries, Half, Word } from './entries.ts';
import { DISPLACEMENTS, FILLING, Filling, MappableInputs, SCATTERS, USUAL_DISTANCE } from './inputs.ts';

/** Trials that have their objects in the same places. */
interface Round {
  /** The number of its first trial. */
  readonly first: number;
  readonly displacements: ReadonlyMap<number, number>;
  readonly leastSteps: bigint;
  readonly filling: Filling;
}

/** Without `--inputs`, a portion has about so many core operations, within these bounds on its inputs. */
const PORTIONS = [
  { operations: 10_000_000, least: 64, most: 4096 },
  { operations: 30_000_000, least: 64, most: 28_672 },
];
/** The script is checked for room after so many trials. */
const SLICE = 32;
const FULL = SCRIPT.capacity! - SLICE * MOST_STEPS;
/** Steps and inputs for a source that always runs long. */
const LONG_RUNS = [
  [1n << 18n, 8],
  [1n << 22n, 2],
] as const;
/** The share of a portion in which variables start from their initialisers, and the steps that a few of those trials get. */
const INITIALISED = { share: 1 / 8, long: 4, steps: 1n << 18n };
const MOST_RECORDS = 1 << 16;
const ALIGNMENTS = [1, 4, 8, 16, 32, 64];
const AT_HOME = new Map<number, number>();
const SCATTERED = new Map([[SCATTERS, 1]]);

let inputs: MappableInputs | undefined;

/** How far the source reaches below and above the usual place of each object's pointer, if it stays near. */
function reachesIn(script: Entries): Map<number, { low: number; high: number }> {
  const reaches = new Map<number, { low: number; high: number }>();
  for (let entry = 0; entry < script.length; entry++) {
    if (script.half(entry, Half.kind) !== Step.range) continue;
    const index = script.number(entry, Word.mask) >> 2;
    const usual = HOMES.first + index * 2 ** HOMES.shift + USUAL_DISTANCE;
    const [low, high] = [script.number(entry, Word.place) - usual, script.number(entry, Word.value) - usual];
    if (low < -PAGE || high > PAGE) continue;
    const known = reaches.get(index) ?? { low, high };
    reaches.set(index, { low: Math.min(low, known.low), high: Math.max(high, known.high) });
  }
  return reaches;
}

export class Rehearsal {
  readonly judge: Judge;
  /** How many inputs were drawn so far, and on how many the source met a limit. */
  drawn = 0;
  limited = 0;
  lastLimit: Trap | undefined;
  lastDiscard: Trap | undefined;
  marks: Marks | undefined;
  defined = 0;
  /** How many trials the map of `marks` is up to date with, unless the program has been built again since. */
  measured: number | undefined;
  readonly #rounds: Round[] = [];
  #profile: Profile | undefined;
  #slot = 0;
  #portions = 0;
  readonly #isThorough: boolean;
  readonly #hasInitialisers: boolean;

  /** With `isThorough`, there is time for more inputs than usual. */
  constructor(judge: Judge, isThorough: boolean, hasInitialisers: boolean) {
    this.#hasInitialisers = hasInitialisers;
    this.#isThorough = isThorough;
    this.judge = judge;
  }

  /** A program to load into the engine. It is not kept, since thousands would cost more in garbage collection. */
  build(): CoreFunction {
    inputs ??= new MappableInputs(cachedRig().ports);
    const b = new Builder({ name: this.judge.comparison.name, parameters: [64] });
    const [seed] = b.function.parameters;
    startTrial(b, seed);
    this.marks = this.judge.options.guided === false ? undefined : new Marks();
    this.measured = undefined;
    buildWithProbes(b, this.judge, inputs, this.marks);
    this.marks?.endTrial(b);
    commitTrial(b, seed);
    const program = b.finish();
    this.#profile = { ...profileOf(program), functions: [] };
    return program;
  }

  /** Call it when the program that was built last has been loaded into that slot, before running it. */
  start(slot: number): void {
    const { engine } = cachedRig();
    this.#slot = slot;
    fillPool(engine.storage, this.#profile!.constants);
    engine.useFewRecords(MOST_RECORDS);
    engine.storage.write(SCRIPT_LENGTH, 0, 0, 0n);
    this.marks?.clear(engine.storage);
  }

  get #script(): Entries {
    const { storage } = cachedRig().engine;
    return new Entries(
      new Uint32Array(storage.memory.buffer, storage.table(SCRIPT).base, 8 * Number(storage.read(SCRIPT_LENGTH, 0))),
    );
  }

  #enter({ displacements, leastSteps, filling }: Round): void {
    const { storage } = cachedRig().engine;
    const table = storage.words(DISPLACEMENTS).fill(0n);
    for (const [index, distance] of displacements) table[index] = BigInt(distance);
    storage.write(FILLING, 0, 0, BigInt(filling));
    storage.write(CONTROLS, Control.leastSteps, 0, leastSteps);
  }

  #seedOf(trial: number): bigint {
    return (BigInt(this.judge.options.seed ?? 0) << 32n) + BigInt(trial);
  }

  /** Returns how many trials were defined. It ends early when the script is full. */
  #runRound(count: number, displacements: Round['displacements'], leastSteps = 0n, filling: Filling = Filling.random): number {
    const { engine } = cachedRig();
    const round = { first: this.drawn, displacements, leastSteps, filling };
    this.#rounds.push(round);
    this.#enter(round);
    const [before, end] = [this.defined, this.drawn + count];
    while (this.drawn < end && this.#script.length <= FULL) {
      const slice = Math.min(SLICE, end - this.drawn);
      const { returned, limited, lastLimit, last } = engine.run(this.#slot, this.#seedOf(this.drawn), slice);
      this.drawn += slice;
      this.defined += returned;
      this.limited += limited;
      this.lastLimit = lastLimit ?? this.lastLimit;
      if (last?.kind === 'discard') this.lastDiscard = last;
    }
    return this.defined - before;
  }

  /** Puts each object below or above its guard page, with the least alignment on which the source is defined. */
  #runGuarded(count: number, reaches: ReturnType<typeof reachesIn>, side: 'below' | 'above'): void {
    const end = this.drawn + count;
    for (const align of ALIGNMENTS) {
      const distanceFor = ({ low, high }: { low: number; high: number }): number =>
        side === 'below' ? -Math.ceil(high / align) * align : PAGE - Math.floor(low / align) * align;
      const displacements = new Map([...reaches].map(([index, reach]) => [index, distanceFor(reach) - USUAL_DISTANCE]));
      if (this.#runRound(Math.min(8, end - this.drawn), displacements) > 0)
        return void this.#runRound(end - this.drawn, displacements);
    }
  }

  #runInitialised(count: number): void {
    const long = Math.min(count, INITIALISED.long);
    this.#runRound(long, AT_HOME, INITIALISED.steps, Filling.initialised);
    this.#runRound(count - long, AT_HOME, 0n, Filling.initialised);
  }

  #inputsOfPortion(): number {
    const { operations, least, most } = PORTIONS[Math.min(this.#portions, PORTIONS.length - 1)];
    const asked = this.judge.options.inputs;
    if (asked !== undefined) return Math.min(asked - this.drawn, most);
    return Math.max(least, Math.min(most, Math.ceil(operations / this.#profile!.size)));
  }

  get wantsMore(): boolean {
    const asked = this.judge.options.inputs;
    return asked === undefined ? this.#isThorough && this.#portions < PORTIONS.length : this.drawn < asked;
  }

  /** The trials of the next portion of inputs. They lie in the engine's memory, until its next run. */
  record(): Entries {
    const [count, definedBefore] = [this.#inputsOfPortion(), this.defined];
    this.#portions++;
    const [end, quarter] = [this.drawn + count, Math.ceil(count / 4)];
    if (this.#hasInitialisers) this.#runInitialised(Math.ceil(count * INITIALISED.share));
    this.#runRound(Math.min(quarter, end - this.drawn), AT_HOME);
    const reaches = reachesIn(this.#script);
    if (reaches.size > 0 && count >= 4) {
      this.#runGuarded(quarter, reaches, 'below');
      this.#runGuarded(quarter >> 1, reaches, 'above');
      this.#runRound(quarter >> 1, AT_HOME, 0n, Filling.alike);
    }
    this.#runRound(end - this.drawn, SCATTERED);
    for (const [steps, trials] of LONG_RUNS) {
      const isSmallSearch = this.judge.options.inputs !== undefined && this.marks === undefined;
      if (this.defined === 0 && this.lastLimit?.reason === OUT_OF_STEPS && !isSmallSearch) this.#runRound(trials, AT_HOME, steps);
    }
    this.measured = this.defined - definedBefore;
    this.marks?.record(cachedRig().engine.storage, { defined: this.measured });
    return this.#script;
  }

  /** Loads the program once more, for `repeat`. */
  reload(): void {
    cachedRig().engine.load([this.build()]);
    this.start(0);
  }

  repeat(trial: number): void {
    const { engine } = cachedRig();
    this.#enter(this.#rounds.findLast(({ first }) => first <= trial)!);
    engine.storage.write(SCRIPT_LENGTH, 0, 0, 0n);
    engine.run(this.#slot, this.#seedOf(trial), 1);
  }

  inputOf(trial: number): Witness {
    const { engine, ports } = cachedRig();
    this.repeat(trial);
    return loggedWitness(engine.storage, ports);
  }
}
