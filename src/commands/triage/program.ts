// `refute triage bug.c`: from a C or C++ program to the function and the pass that go wrong, and a minimal miscompile.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { distance } from 'fastest-levenshtein';
import type { CheckOptions, Comparison } from '../../compare/comparison.ts';
import { definedFunctions, printFunctionOf, type Program } from '../../compare/program.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { findFailures, piecesOf } from '../../findings/minimize/failures.ts';
import { distinctReduced, type Reduced, reduceFailures, type ReduceOptions } from '../../findings/minimize/reduce.ts';
import { triageSubject } from '../../findings/subjects/regression.ts';
import { extractFunction, withFunctions } from '../../llvm/edit.ts';
import { isNumbered } from '../../llvm/syntax/names.ts';
import { programOf, readBytes } from '../../passes/input-files.ts';
import { spelledOut } from '../../passes/resolve.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { type CompileJob, compileJobs, llvmOptionsOf, usualPipelineOf } from '../../passes/toolchain/clang-jobs.ts';
import { findLlvm, type Llvm, toolPath } from '../../passes/toolchain/llvm.ts';
import { expandPipeline } from '../../passes/toolchain/opt-pipeline.ts';
import { leavesOf, mapLeaves, parsePipeline, printPipeline, stepName } from '../../passes/toolchain/pipeline.ts';
import { ToolUsageError } from '../../passes/toolchain/tool.ts';
import { isTimeUp, OutOfTime, TIME_RAN_OUT } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import {
  changesBetween,
  type Compilation,
  compile,
  type Culprit,
  culpritIn,
  findCulprit,
  findTurn,
  isNewFault,
} from '../cc/compilation.ts';
import type { CheckRecord } from '../check/record.ts';
import type { Execution } from '../run/execute.ts';
import { runAsWritten } from './own-faults.ts';
import { findBuild, type NamedBuild } from './plan.ts';
import type { TriageRequest } from './triage.ts';
import { behaveAlike, type Behaviour, behaviourOf, load } from './whole-program.ts';

export type ProgramRequest = Pick<TriageRequest, 'bad' | 'good' | 'check' | 'jobs' | 'keepGoing'> & {
  readonly flags: readonly string[];
};

export interface ProgramReport {
  readonly bad: NamedBuild;
  readonly good?: NamedBuild;
  /** How the program ran as it is written, if it has a `main`. Nothing is checked after undefined behaviour. */
  execution?: Execution;
  /** A record for each changed function that was checked. That of a wrong one names the pass. */
  readonly records: CheckRecord[];
  readonly reduced: Reduced[];
  readonly notes: string[];
  /** Why part of the work was not done. */
  unfinished?: string;
}

/** So many passes with a name like the culprit's are tried alone, before the whole pipeline is. */
const LIKELY_PASSES = 3;

/** A pipeline names a pass otherwise than its class does, and `opt` has no table of the two. */
async function pipelinesFor(pass: string, llvm: Llvm, whole: PassSpec & { passes: string }): Promise<string[]> {
  const pipeline = parsePipeline(await expandPipeline(llvm, whole));
  const plain = (name: string): string => name.toLowerCase().replace(/pass$|-/g, '');
  const gapTo = (name: string): number => distance(plain(name), plain(pass));
  const steps = [...new Map(leavesOf(pipeline).map((step) => [step.text, step])).values()];
  const nearest = steps.sort((a, b) => gapTo(stepName(a)) - gapTo(stepName(b))).slice(0, LIKELY_PASSES);
  const alone = nearest.map((step) => printPipeline(mapLeaves(pipeline, (other) => (other === step ? step : undefined))));
  return [...new Set([stepName(nearest[0]), ...alone])];
}

/**
 * The function with what it refers to, but without clang's remarks on the module. It is made external, so that no pass deletes
 * it for lack of callers.
 */
function pieceFor({ input, record }: Culprit): Program {
  if (input.language !== 'llvm') return input;
  const metadata = new Map([...input.metadata].filter(([name]) => isNumbered(name)));
  const piece = extractFunction({ ...input, metadata }, record.function);
  return withFunctions(piece, { ...piece.functions.get(record.function)!, linkage: 'external' });
}

class ProgramTriage {
  readonly #report: ProgramReport;
  readonly #request: ProgramRequest;
  readonly #llvm: Llvm;
  readonly #check: CheckOptions;
  readonly #reducing: ReduceOptions;

  constructor(report: ProgramReport, request: ProgramRequest, llvm: Llvm) {
    this.#report = report;
    this.#request = request;
    this.#llvm = llvm;
    this.#check = { ...request.check, guided: true, prove: false };
    this.#reducing = {
      subjectFor: (spec) => triageSubject(spec, undefined),
      check: request.check,
      jobs: request.jobs,
      // A signal gets in only between two turns of the event loop.
      shouldStop: () => nextTurn().then(isTimeUp),
    };
  }

  /** Empty unless `opt` gets the function wrong with these passes. */
  async #reduceUnder(written: PassSpec, program: Program, name: string): Promise<Reduced[]> {
    try {
      const spec = await spelledOut({ ...written, language: 'llvm' });
      const { failures } = await findFailures(await this.#reducing.subjectFor(spec), program, this.#check, [name]);
      const failure = failures.find(({ knownClass }) => knownClass === undefined);
      return failure ? await reduceFailures(spec, [failure], this.#reducing) : [];
    } catch (error) {
      if (error instanceof ToolUsageError) return [];
      throw error;
    }
  }

  async #reduce({ job, before }: Compilation, name: string, culprit: Culprit | undefined): Promise<Reduced[]> {
    const whole = { llvm: this.#llvm.name, passes: usualPipelineOf(job), toolOptions: llvmOptionsOf(job) };
    if (culprit) {
      const piece = pieceFor(culprit);
      for (const passes of await pipelinesFor(culprit.record.pass!, this.#llvm, whole)) {
        const reduced = await this.#reduceUnder({ ...whole, passes }, piece, culprit.record.function);
        if (reduced.length > 0) return reduced;
      }
    }
    return this.#reduceUnder(whole, before, name);
  }

  /** The good build is asked only about the minimal input, since an older release seldom reads all that clang writes. */
  async #isRegression({ finding, spec }: Reduced): Promise<boolean> {
    const { good } = this.#report;
    if (!good) return true;
    const program = await programOf(finding.before, finding.file, spec);
    const [{ failure }] = await (await triageSubject(spec, good.build)).examine([program], { ...this.#check, explain: false });
    return failure !== undefined;
  }

  /** Reports and reduces what makes `name` wrong. Tells whether that is a fault which counts. */
  async #pursue(compilation: Compilation, name: string, culprit: Culprit | undefined): Promise<boolean> {
    const { records, reduced, notes, good } = this.#report;
    if (culprit) {
      const { file, function: guilty, pass } = culprit.record;
      if (guilty !== name) notes.push(`@${name} goes wrong because @${guilty} does`);
      if (records.some((other) => other.file === file && other.function === guilty && other.pass === pass)) return false;
      records.push(culprit.record);
    }
    const [found] = await this.#reduce(compilation, name, culprit);
    if (!found) {
      notes.push(`the fault in @${name} was not reduced, since opt does not repeat it`);
      return good === undefined;
    }
    const counts = await this.#isRegression(found);
    if (counts) reduced.push(found);
    else notes.push(`the fault in @${name} does not count, since ${good?.title} is not shown to be right either`);
    return counts;
  }

  /**
   * Follows the program's own run to the step that changes what it prints or returns. That is only a lead, since the program
   * may depend on what the optimiser is free to change, so the step must then fail a check.
   */
  async #followRun(compilation: Compilation, all: readonly Compilation[]): Promise<boolean> {
    const runWith = async (text: string): Promise<Behaviour> => {
      const texts = all.map((other) => (other === compilation ? text : other.ir));
      return behaviourOf((await load(this.#llvm, texts))!);
    };
    const { notes } = this.#report;
    try {
      const expected = await runWith(compilation.ir);
      const turn = await findTurn(compilation, async (_, text) => !behaveAlike(expected, await runWith(text)));
      const culprit = turn && culpritIn(turn, this.#check);
      if (culprit) return await this.#pursue(compilation, 'main', culprit);
      if (turn)
        notes.push(
          `the program behaves otherwise after ${turn.pass} in ${compilation.file}, but no check shows that step to be wrong`,
        );
    } catch (error) {
      if (!(error instanceof Unsupported)) throw error;
    }
    return false;
  }

  async #checkFunction(compilation: Compilation, comparison: Comparison): Promise<boolean> {
    const { records } = this.#report;
    const record = { ...testComparisons([comparison], this.#check)[0], file: compilation.file, pass: 'clang' };
    // A fault is worth reporting even if the time ends before it has a culprit.
    records.push(record.knownClass === undefined ? record : { ...record, tolerated: true });
    if (!isNewFault(record)) return false;
    if (!compilation.before.functions.has(record.function)) return true;
    const culprit = await findCulprit(compilation, record.function, this.#check);
    if (culprit) records.pop();
    return this.#pursue(compilation, record.function, culprit);
  }

  /** What `main` can reach comes first, and of that the smallest, since a caller of a wrong function is wrong too. */
  async #inOrder({ before, after }: Compilation): Promise<Comparison[]> {
    const roots = definedFunctions(before).filter((name) => name === 'main');
    const reached = new Set((await piecesOf(before, roots)).flatMap(definedFunctions));
    const ranked = changesBetween(before, after).map((comparison) => ({
      comparison,
      isIdle: Number(!reached.has(comparison.name)),
      size: printFunctionOf(after, comparison.name)?.length ?? 0,
    }));
    return ranked.sort((a, b) => a.isIdle - b.isIdle || a.size - b.size).map(({ comparison }) => comparison);
  }

  async search(jobs: readonly CompileJob[]): Promise<void> {
    const { keepGoing } = this.#request;
    const compilations: Compilation[] = [];
    for (const job of jobs) compilations.push(await compile(job));
    for (const compilation of this.#report.execution ? compilations : []) {
      if ((await this.#followRun(compilation, compilations)) && !keepGoing) return;
    }
    for (const compilation of compilations) {
      for (const comparison of await this.#inOrder(compilation)) {
        if (await this.#reducing.shouldStop!()) throw new OutOfTime();
        if ((await this.#checkFunction(compilation, comparison)) && !keepGoing) return;
      }
    }
  }
}

export async function triageProgram(files: readonly string[], request: ProgramRequest): Promise<ProgramReport> {
  const [bad, good] = [await findBuild(request.bad), request.good === undefined ? undefined : await findBuild(request.good)];
  if ((bad.build.pass ?? good?.build.pass) !== undefined)
    throw new InputError('a C or C++ program needs an LLVM, not a reference pass');
  for (const file of files) await readBytes(file);
  const llvm = await findLlvm(bad.build.llvm);
  // A later `-O` takes the place of this one.
  const words = ['-O2', ...request.flags, ...files];
  const { jobs, complaints } = await compileJobs(toolPath(llvm, 'clang'), words);
  if (complaints.length > 0) throw new InputError(complaints.join('\n'));
  if (jobs.length === 0) throw new InputError('with these flags, clang optimises nothing');

  const report: ProgramReport = { bad, good, records: [], reduced: [], notes: [] };
  try {
    report.execution = await runAsWritten(llvm, words);
    if (report.execution?.kind !== 'undefined') await new ProgramTriage(report, request, llvm).search(jobs);
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    report.unfinished = TIME_RAN_OUT;
  }
  return { ...report, reduced: distinctReduced(report.reduced) };
}
