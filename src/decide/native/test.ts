// Tests the functions of one linked program: the source rehearses, the code performs, and the judge hears what differed.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import { Ending, MOST_ENTRIES } from '../../compare/native/script.ts';
import type { CoreFunction } from '../../core/language/program.ts';
import { MOST_PROGRAMS } from '../../engines/wasm/engine.ts';
import { computeInTime } from '../../support/deadline.ts';
import { Unsupported } from '../../support/errors.ts';
import { cachedRig } from '../search/rig.ts';
import { refusal } from '../search/tested.ts';
import { type Entries, Half } from './entries.ts';
import { Hearing, type Legend, type Linked } from './hearing.ts';
import { withFewPages } from './pages.ts';
import { type Act, type Executor, perform } from './perform.ts';

/** Up to so many functions get more inputs, after the usual ones. */
const FEW_FUNCTIONS = 16;
/** So many core values share a WebAssembly module. */
const MODULE_SIZE = 12_000;
/** A process gets about so many entries and pages. */
const PROCESS_SIZE = { entries: MOST_ENTRIES / 4, pages: 1 << 13 };

interface Scene {
  readonly hearing: Hearing;
  readonly act: Act;
}

function hasStrayed(script: Entries): boolean {
  for (let header = 0; header < script.length; header = script.after(header))
    if (script.half(header, Half.ending) === Ending.strayed) return true;
  return false;
}

class Session {
  readonly refusals = new Map<Hearing, Result>();
  readonly #waiting: Hearing[];
  readonly #legend: Legend;
  readonly #executor: Executor;

  constructor(hearings: readonly Hearing[], legend: Legend, executor: Executor) {
    this.#waiting = [...hearings];
    this.#legend = legend;
    this.#executor = executor;
  }

  #guarded(hearing: Hearing, work: () => void): void {
    try {
      work();
    } catch (error) {
      this.refusals.set(hearing, refusal(hearing.rehearsal.judge, error).result);
    }
  }

  #loadSome(): Hearing[] {
    const built: { hearing: Hearing; program: CoreFunction }[] = [];
    let size = 0;
    while (this.#waiting.length > 0 && built.length < MOST_PROGRAMS && size < MODULE_SIZE) {
      const hearing = this.#waiting.shift()!;
      this.#guarded(hearing, () => {
        const program = hearing.rehearsal.build();
        built.push({ hearing, program });
        size += program.valueCount;
      });
    }
    const errors = cachedRig().engine.load(built.map(({ program }) => program));
    return built.map(({ hearing }, slot) => {
      if (errors[slot]) this.refusals.set(hearing, refusal(hearing.rehearsal.judge, errors[slot]).result);
      return hearing;
    });
  }

  /** Enough for one process. */
  #rehearse(): Scene[] {
    const scenes: Scene[] = [];
    let [entries, pages] = [0, 0];
    const isFull = (): boolean => entries >= PROCESS_SIZE.entries || pages >= PROCESS_SIZE.pages;
    while (this.#waiting.length > 0 && !isFull()) {
      const loaded = this.#loadSome();
      for (const [slot, hearing] of loaded.entries()) {
        if (this.refusals.has(hearing)) continue;
        if (isFull()) {
          this.#waiting.unshift(...loaded.slice(slot).filter((other) => !this.refusals.has(other)));
          break;
        }
        hearing.rehearsal.start(slot);
        const { position, comparison } = hearing.linked;
        const act = { function: position, size: comparison.size, ...withFewPages(hearing.rehearsal.record()) };
        scenes.push({ hearing, act });
        [entries, pages] = [entries + act.trials.length, pages + act.pages.size];
      }
    }
    return scenes;
  }

  /** If the process dies, each half is tried on its own, until the function that killed it is alone. */
  async #perform(scenes: readonly Scene[]): Promise<(Entries | undefined)[]> {
    try {
      return await perform(
        this.#executor,
        scenes.map(({ act }) => act),
      );
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
      const middle = scenes.length >> 1;
      if (middle > 0) return [...(await this.#perform(scenes.slice(0, middle))), ...(await this.#perform(scenes.slice(middle)))];
      const [{ hearing }] = scenes;
      this.refusals.set(hearing, refusal(hearing.rehearsal.judge, error).result);
      return [undefined];
    }
  }

  async run(): Promise<void> {
    while (this.#waiting.length > 0) {
      const scenes = computeInTime(() => this.#rehearse());
      const scripts = await this.#perform(scenes);
      for (const [index, { hearing, act }] of scenes.entries()) {
        const script = scripts[index];
        // A sweep at the end does not tell which trial it was.
        if (script && hasStrayed(script)) [scripts[index]] = await this.#perform([{ hearing, act: { ...act, isCareful: true } }]);
      }
      computeInTime(() => scenes.forEach(({ hearing }, index) => this.#weigh(hearing, scripts[index])));
    }
  }

  #weigh(hearing: Hearing, script: Entries | undefined): void {
    if (script) this.#guarded(hearing, () => hearing.weigh(script, this.#legend, this.#executor.name));
    if (hearing.rehearsal.wantsMore && !hearing.hasFailed && !this.refusals.has(hearing)) this.#waiting.push(hearing);
  }
}

/**
 * A result for each function. One whose code has an instruction that an executor lacks goes on to the next executor. Code that is
 * wrong could have spoilt the process for its neighbours, so a fault that is to be shown must appear in a process of its own.
 */
export async function testLinked(
  functions: readonly Linked[],
  legend: Legend,
  [executor, ...others]: readonly Executor[],
  options: CheckOptions,
): Promise<Result[]> {
  const hearings = functions.map((linked) => new Hearing(linked, options, functions.length <= FEW_FUNCTIONS));
  const session = new Session(hearings, legend, executor);
  await session.run();
  const results = computeInTime(() =>
    hearings.map((hearing) => session.refusals.get(hearing) ?? hearing.conclude(executor.name)),
  );
  for (const [index, { verdict }] of results.entries()) {
    if (verdict === 'incorrect' && functions.length > 1 && options.explain !== false)
      [results[index]] = await testLinked([functions[index]], legend, [executor], options);
  }
  const stuck = [...hearings.keys()].filter((index) => hearings[index].metUnknownInstruction && !hearings[index].hasFailed);
  if (stuck.length === 0 || others.length === 0) return results;
  const again = stuck.map((index) => functions[index]);
  for (const [position, result] of (await testLinked(again, legend, others, options)).entries())
    results[stuck[position]] = result;
  return results;
}
