// Decides comparisons by running them: many to a WebAssembly module, on random inputs.
import { exploreWorkgroups } from './workgroups.ts';
import { Builder } from '../../core/builder/builder.ts';
import { computeInTime, isTimeUp, TIME_RAN_OUT, unlessOutOfTime } from '../../support/deadline.ts';
import type { CoreFunction } from '../../core/language/program.ts';
import { MOST_PROGRAMS } from '../../engines/wasm/engine.ts';
import type { CheckOptions, Comparison, Remarks, Result } from '../../compare/comparison.ts';
import { Judge } from '../confirm/judge.ts';
import { pastKnownClasses } from '../confirm/known-class.ts';
import { fillPool, type Profile, profileOf } from '../inputs/constants.ts';
import { Marks } from '../coverage/marks.ts';
import { deepen, deepenIfAwaited, guidanceFor, guidedAtOnce } from '../guide/deepen.ts';
import { startTrial } from '../inputs/dice.ts';
import { enumeratingProgram, MOST_ENUMERATED_BITS } from './enumerate.ts';
import { assumptionsOf, NEVER_DEFINED } from '../prove/assumptions.ts';
import { buildWithProbes, cachedRig, type Rig } from './rig.ts';
import { Search } from './search.ts';
import { conclude, fallsShort, isOpen, mindingCoverage, refusal, type Tested, untested } from './tested.ts';

/** A batch ends at this many core values, so that its programs die young. */
const BATCH_SIZE = 12_000;

/** A program with no more calls than those that start and end its trial reads no input. */
const OWN_CALLS = { plain: 1, measured: 2 };

interface Job {
  readonly index: number;
  readonly judge: Judge;
  readonly program: CoreFunction;
  readonly remarks: Remarks;
  /** Those drawn outside shared routines. Enumeration finds out for itself if there are more. */
  readonly inputBits: number;
  readonly profile: Profile;
  readonly marks: Marks | undefined;
}

function prepare({ randomInputs }: Rig, index: number, judge: Judge): Job {
  const b = new Builder({ name: judge.comparison.name, parameters: [64] });
  startTrial(b, b.function.parameters[0]);
  const marks = judge.options.guided === false ? undefined : new Marks();
  const remarks = buildWithProbes(b, judge, randomInputs, marks);
  marks?.endTrial(b);
  const program = b.finish();
  const profile = profileOf(program);
  const inputBits = profile.functions.reduce((bits, fn) => bits + randomInputs.bitsDrawnBy(fn), 0);
  return { index, judge, program, remarks, inputBits, profile, marks };
}

function enumerate(rig: Rig, job: Job, tested: Tested): Tested {
  const { engine } = rig;
  const { judge, inputBits } = job;
  const { program, remarks } = enumeratingProgram(judge.comparison, judge.options, rig.enumeratedInputs, inputBits);
  if (remarks.incomplete || engine.load([program])[0]) return tested;
  // The first trials are a probe, so that a space that cannot be enumerated costs little.
  let [done, defined] = [0, 0];
  for (const end of [Math.min(16, 2 ** inputBits), 2 ** inputBits]) {
    if (done === end) break;
    const tally = engine.run(0, BigInt(done), end - done);
    if (tally.limited > 0) return tested;
    if (tally.fault) {
      const search = new Search(rig, 0, judge);
      search.run(BigInt(done + tally.returned + tally.discarded), 1);
      return search.failing ? conclude(judge, job.remarks, search, job.marks?.map) : tested;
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

function runBatch(rig: Rig, jobs: readonly Job[], results: Tested[], room?: 'all'): void {
  const { engine } = rig;
  const guarded = (job: Job, test: () => Tested): void => {
    try {
      results[job.index] = test();
    } catch (error) {
      results[job.index] = refusal(job.judge, error);
    }
  };
  const refusals = engine.load(jobs.map((job) => job.program));
  const small: Job[] = [];
  const cramped: Job[] = [];
  const looping = new Set<Job>();
  jobs.forEach((job, slot) =>
    guarded(job, () => {
      if (refusals[slot]) throw refusals[slot];
      const { constants, size, calls } = job.profile;
      fillPool(engine.storage, constants);
      const search = new Search(rig, slot, job.judge, job.marks);
      job.marks?.clear(engine.storage);
      const isWorkgroup = job.judge.comparison.runsWorkgroup?.(job.judge.options);
      if (isWorkgroup) exploreWorkgroups(rig, search, job.judge, job.marks);
      else search.explore(size, calls > (job.marks ? OWN_CALLS.measured : OWN_CALLS.plain), room);
      if (search.hasLackedRoom && job.marks && !isWorkgroup && !room) cramped.push(job);
      job.marks?.record(engine.storage, search);
      if (search.looped) looping.add(job);
      const cheap = job.inputBits <= MOST_ENUMERATED_BITS && 2 ** job.inputBits * size < 2 ** 28;
      if (cheap && !search.failing && !job.remarks.nothingToObserve && job.judge.options.prove !== false) small.push(job);
      return conclude(job.judge, job.remarks, search, job.marks?.map);
    }),
  );
  for (const job of small) guarded(job, () => enumerate(rig, job, results[job.index]));
  for (const job of jobs) {
    const tested = results[job.index];
    const guidance = job.remarks.nothingToObserve ? 'none' : guidanceFor(tested, looping.has(job));
    if (guidance === 'now') guarded(job, () => deepen(tested, rig));
    else if (guidance === 'after the solver') results[job.index] = { ...tested, awaitsGuidance: true };
  }
  // A guided search mostly finds inputs that need little memory. If it has not, the program may have none.
  const needy = cramped.filter(({ index }) => isOpen(results[index].result) && results[index].result.defined === 0);
  if (needy.length > 0) runBatch(rig, needy, results, 'all');
}

function runAll(rig: Rig, comparisons: readonly Comparison[], options: CheckOptions, results: Tested[]): void {
  let batch: Job[] = [];
  let size = 0;
  comparisons.forEach((comparison, index) => {
    const judge = new Judge(comparison, options);
    try {
      const guided = guidedAtOnce(judge, rig);
      if (guided) results[index] = guided;
      else {
        const job = prepare(rig, index, judge);
        batch.push(job);
        for (const { valueCount } of job.profile.functions) size += valueCount;
      }
    } catch (error) {
      results[index] = refusal(judge, error);
    }
    if (batch.length > 0 && (batch.length === MOST_PROGRAMS || size >= BATCH_SIZE || index === comparisons.length - 1)) {
      runBatch(rig, batch, results);
      [batch, size] = [[], 0];
    }
  });
}

/** Like `testComparisons`, with what a solver needs to go on. What `--time` cuts off is `inconclusive`. */
export function examine(comparisons: readonly Comparison[], options: CheckOptions = {}, rig = cachedRig()): Tested[] {
  const results: Tested[] = [];
  try {
    computeInTime(() => runAll(rig, comparisons, options, results));
  } catch (error) {
    unlessOutOfTime(error);
    for (const [index, comparison] of comparisons.entries()) {
      results[index] ??= untested(new Judge(comparison, options), 'inconclusive', TIME_RAN_OUT);
    }
  }
  trySequels(rig, results, options);
  return results;
}

function isBetter(sequel: Tested, first: Tested): boolean {
  const isWorkgroup = sequel.judge.comparison.runsWorkgroup?.(sequel.judge.options) ?? false;
  return first.result.defined === 0 || (isWorkgroup && fallsShort(first) !== undefined && !fallsShort(sequel));
}

function trySequels(rig: Rig, results: Tested[], options: CheckOptions): void {
  const sequels = results.flatMap(({ result, judge }, index) => {
    const comparison = isOpen(result) && !isTimeUp() && judge.comparison.sequel?.(options, result);
    return comparison ? { index, comparison } : [];
  });
  if (sequels.length === 0) return;
  const comparisons = sequels.map(({ comparison }) => comparison);
  examine(comparisons, { ...options, prove: false }, rig).forEach((tested, position) => {
    const { index } = sequels[position];
    const first = results[index];
    if (tested.result.verdict === 'incorrect') results[index] = tested;
    // The first comparison stays the one to prove.
    else if (tested.result.verdict === 'tested' && !first.result.counterexample && isBetter(tested, first))
      results[index] = { ...first, result: tested.result, map: tested.map, awaitsGuidance: false };
  });
}

/** A fault that LLVM knowingly has must not hide one that it does not, so testing goes on past it. */
export function testComparisons(comparisons: readonly Comparison[], given: CheckOptions = {}): Result[] {
  const options = { ...given, guided: given.guided ?? given.inputs === undefined };
  return examine(comparisons, options).map((tested, index) => {
    const result = mindingCoverage(deepenIfAwaited(tested));
    if (result.knownClass === undefined) return result;
    const comparison = comparisons[index];
    const [other] = examine([comparison], { ...pastKnownClasses(comparison, options), prove: false });
    return other.result.verdict === 'incorrect' ? other.result : result;
  });
}
