// Decides comparisons by running them: many to a WebAssembly module, on random inputs.
import { Builder } from '../../core/builder/builder.ts';
import { computeInTime, TIME_RAN_OUT, unlessOutOfTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import type { CoreFunction } from '../../core/language/program.ts';
import type { Witness } from '../../core/language/witness.ts';
import { WasmEngine, MOST_PROGRAMS } from '../../engines/wasm/engine.ts';
import type { InputSource } from '../../model/setting.ts';
import type { CheckOptions, Comparison, Remarks, Result } from '../../compare/comparison.ts';
import { Judge } from '../confirm/judge.ts';
import { fillPool, profileOf } from '../inputs/constants.ts';
import { describeFailure } from '../explain/counterexample.ts';
import { startTrial } from '../inputs/dice.ts';
import { RANDOM_INPUTS } from '../inputs/draw.ts';
import { fillRecipes } from '../inputs/draw-integers.ts';
import { enumeratingProgram, MOST_ENUMERATED_BITS } from './enumerate.ts';
import { assumptionsOf, NEVER_DEFINED } from '../prove/assumptions.ts';
import { Search } from './search.ts';
import { settingFor } from '../settings.ts';

export interface Tested {
  readonly result: Result;
  readonly judge: Judge;
  /** Inputs that fault for the source's choices that were tried; a solver may rule out the rest. */
  readonly doubtful: readonly Witness[];
}

/** A batch ends at this many core values, so that its programs die young. */
const BATCH_SIZE = 12_000;

/** What the program being built reads by itself, outside shared routines. */
const reads = { bits: 0, wide: false };

const COUNTED_INPUTS: InputSource = {
  ...RANDOM_INPUTS,
  read(b, port, first, second) {
    if (!b.function.shared) reads.bits += first ? Infinity : port.width;
    return RANDOM_INPUTS.read(b, port, first, second);
  },
  readWide(b, parts, first, second) {
    reads.bits = Infinity;
    reads.wide = true;
    return RANDOM_INPUTS.readWide(b, parts, first, second);
  },
};

interface Job {
  readonly index: number;
  readonly judge: Judge;
  readonly program: CoreFunction;
  readonly remarks: Remarks;
  readonly inputBits: number;
  readonly hasWideInputs: boolean;
}

/** Words of memory that one input can touch. Only the pages that are used cost anything. */
const MOST_RECORDS = 1 << 20;
let sharedEngine: WasmEngine | undefined;

export function searchEngine(): WasmEngine {
  if (!sharedEngine) fillRecipes((sharedEngine = new WasmEngine(MOST_RECORDS)).storage);
  return sharedEngine;
}

function prepare(index: number, judge: Judge): Job {
  const b = new Builder({ name: judge.comparison.name, parameters: [64] });
  startTrial(b, b.function.parameters[0]);
  reads.bits = 0;
  reads.wide = false;
  const remarks = judge.comparison.build(b, settingFor('search', judge.options, COUNTED_INPUTS)) ?? {};
  return { index, judge, program: b.finish(), remarks, inputBits: reads.bits, hasWideInputs: reads.wide };
}

function untested(judge: Judge, verdict: Result['verdict'], reason: string): Tested {
  return {
    judge,
    doubtful: [],
    result: { function: judge.comparison.name, verdict, reason, inputs: 0, defined: 0, undecided: 0 },
  };
}

function refusal(judge: Judge, error: unknown): Tested {
  if (error instanceof Unsupported) return untested(judge, 'unsupported', error.message);
  if (error instanceof InputError) return untested(judge, 'error', error.message);
  return untested(
    judge,
    'error',
    `internal error: ${error instanceof Error ? (process.env.REFUTE_DEBUG ? error.stack : error.message) : error}`,
  );
}

function conclude({ judge, remarks }: Job, search: Search): Tested {
  const { inputs, defined, undecided, failing, doubtful } = search;
  const counts = { function: judge.comparison.name, inputs, defined, undecided };
  if (failing) {
    return { judge, doubtful: [], result: { ...counts, ...describeFailure(judge, failing) } };
  }
  const obstacle = doubtful.length > 0 ? "the source's choices could not all be ruled out" : search.lastLimit?.reason;
  const discard = search.lastDiscard?.detail ? ` (it ${search.lastDiscard.detail})` : '';
  const reason =
    remarks.nothingToObserve ?? (defined > 0 ? undefined : (obstacle ?? `the source was undefined on every input${discard}`));
  return { judge, doubtful, result: reason ? { ...counts, verdict: 'inconclusive', reason } : { ...counts, verdict: 'tested' } };
}

function enumerate(engine: WasmEngine, job: Job, tested: Tested): Tested {
  const { judge, inputBits } = job;
  const { program, remarks } = enumeratingProgram(judge.comparison, judge.options, inputBits);
  if (remarks.incomplete || engine.load([program])[0]) return tested;
  // The first trials are a probe, so that a space that cannot be enumerated costs little.
  let [done, defined] = [0, 0];
  for (const end of [Math.min(16, 2 ** inputBits), 2 ** inputBits]) {
    if (done === end) break;
    const tally = engine.run(0, BigInt(done), end - done);
    if (tally.limited > 0) return tested;
    if (tally.fault) {
      const search = new Search(engine, 0, judge);
      search.run(BigInt(done + tally.returned + tally.discarded), 1);
      return search.failing ? conclude(job, search) : tested;
    }
    [done, defined] = [end, defined + tally.returned];
  }
  const reason = defined > 0 ? undefined : NEVER_DEFINED;
  const assumptions = assumptionsOf(judge.options, remarks);
  return {
    judge,
    doubtful: [],
    result: { ...tested.result, verdict: 'proved', reason, inputs: done, defined, undecided: 0, assumptions },
  };
}

function runBatch(jobs: readonly Job[], results: Tested[]): void {
  const engine = searchEngine();
  const guarded = (job: Job, test: () => Tested): void => {
    try {
      results[job.index] = test();
    } catch (error) {
      results[job.index] = refusal(job.judge, error);
    }
  };
  const refusals = engine.load(jobs.map((job) => job.program));
  const small: Job[] = [];
  jobs.forEach((job, slot) =>
    guarded(job, () => {
      if (refusals[slot]) throw refusals[slot];
      const { constants, size, calls } = profileOf(job.program);
      fillPool(engine.storage, constants, job.hasWideInputs);
      const search = new Search(engine, slot, job.judge);
      // The one call that every program has starts the trial.
      search.explore(size, calls > 1);
      const cheap = job.inputBits <= MOST_ENUMERATED_BITS && 2 ** job.inputBits * size < 2 ** 28;
      if (cheap && !search.failing && !job.remarks.nothingToObserve && job.judge.options.prove !== false) small.push(job);
      return conclude(job, search);
    }),
  );
  for (const job of small) guarded(job, () => enumerate(engine, job, results[job.index]));
}

function runAll(comparisons: readonly Comparison[], options: CheckOptions, results: Tested[]): void {
  let batch: Job[] = [];
  let size = 0;
  comparisons.forEach((comparison, index) => {
    const judge = new Judge(comparison, options);
    try {
      batch.push(prepare(index, judge));
      size += batch.at(-1)!.program.valueCount;
    } catch (error) {
      results[index] = refusal(judge, error);
    }
    if (batch.length > 0 && (batch.length === MOST_PROGRAMS || size >= BATCH_SIZE || index === comparisons.length - 1)) {
      runBatch(batch, results);
      [batch, size] = [[], 0];
    }
  });
}

/** Like `testComparisons`, with what a solver needs to go on. What `--time` cuts off is `inconclusive`. */
export function examine(comparisons: readonly Comparison[], options: CheckOptions = {}): Tested[] {
  const results: Tested[] = [];
  try {
    computeInTime(() => runAll(comparisons, options, results));
  } catch (error) {
    unlessOutOfTime(error);
    for (const [index, comparison] of comparisons.entries()) {
      results[index] ??= untested(new Judge(comparison, options), 'inconclusive', TIME_RAN_OUT);
    }
  }
  // A fault that LLVM knowingly has must not hide one that it does not.
  if (options.poisonInputs !== false)
    retry(results, ({ knownClass }) => knownClass === 'copy spreads poison', {
      ...options,
      poisonInputs: false,
      undefInputs: false,
    });
  if (options.undefInputs === 'last')
    retry(results, ({ verdict }) => verdict === 'tested' || verdict === 'proved', { ...options, undefInputs: true });
  return results;
}

/** Replaces the chosen results by any failure that other options give. */
function retry(results: Tested[], isChosen: (result: Result) => boolean, options: CheckOptions): void {
  const chosen = results.flatMap(({ result }, index) => (isChosen(result) ? [index] : []));
  if (chosen.length === 0) return;
  examine(
    chosen.map((index) => results[index].judge.comparison),
    { ...options, prove: false },
  ).forEach((tested, position) => {
    if (tested.result.verdict === 'incorrect') results[chosen[position]] = tested;
  });
}

export function testComparisons(comparisons: readonly Comparison[], options: CheckOptions = {}): Result[] {
  return examine(comparisons, options).map(({ result }) => result);
}
