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
import { readBytes } from '../../passes/input-files.ts';
import { spelledOut } from '../../passes/resolve.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { type CompileJob, compileJobs, llvmOptionsOf, usualPipelineOf } from '../../passes/toolchain/clang-jobs.ts';
import { findLlvm, type Llvm, toolPath } from '../../passes/toolchain/llvm.ts';
import { expandPipeline } from '../../passes/toolchain/opt-pipeline.ts';
import { leavesOf, mapLeaves, parsePipeline, printPipeline, stepName } from '../../passes/toolchain/pipeline.ts';
import { ToolUsageError } from '../../passes/toolchain/tool.ts';
import { isTimeUp, OutOfTime, TIME_RAN_OUT } from '../../support/deadline.ts';
import { InputError } from '../../support/errors.ts';
import { changesBetween, type Compilation, compile, type Culprit, findCulprit, isNewFault } from '../cc/compilation.ts';
import type { CheckRecord } from '../check/record.ts';
import type { Execution } from '../run/execute.ts';
import { runAsWritten } from './own-faults.ts';
import { findBuild, type NamedBuild } from './plan.ts';
import type { TriageRequest } from './triage.ts';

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
      subjectFor: (spec) => triageSubject(spec, report.good?.build),
      check: request.check,
      jobs: request.jobs,
      // A signal gets in only between two turns of the event loop.
      shouldStop: () => nextTurn().then(isTimeUp),
    };
  }

  /** Empty unless `opt` gets the function wrong with these passes, and the good build, if there is one, does not. */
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

  async #pursue(compilation: Compilation, record: CheckRecord): Promise<void> {
    const { records, reduced, notes, good } = this.#report;
    // The fault is worth reporting even if the time ends before it has a culprit.
    records.push(record);
    if (!compilation.before.functions.has(record.function)) return;
    const culprit = await findCulprit(compilation, record.function, this.#check);
    if (culprit) {
      records.pop();
      const { file, function: name, pass } = culprit.record;
      if (records.some((other) => other.file === file && other.function === name && other.pass === pass)) return;
      records.push(culprit.record);
      if (name !== record.function) notes.push(`@${record.function} goes wrong because @${name} does`);
    }
    const found = await this.#reduce(compilation, record.function, culprit);
    reduced.push(...found);
    if (found.length > 0) return;
    const cause = good ? `opt does not repeat it, or ${good.title} is not shown to be right either` : 'opt does not repeat it';
    notes.push(`the fault in @${record.function} was not reduced: ${cause}`);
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
    for (const job of jobs) {
      const compilation = await compile(job);
      for (const comparison of await this.#inOrder(compilation)) {
        if (await this.#reducing.shouldStop!()) throw new OutOfTime();
        const record = { ...testComparisons([comparison], this.#check)[0], file: compilation.file, pass: 'clang' };
        if (!isNewFault(record)) {
          this.#report.records.push(record.verdict === 'incorrect' ? { ...record, tolerated: true } : record);
          continue;
        }
        await this.#pursue(compilation, record);
        if (!this.#request.keepGoing) return;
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
    report.execution = await runAsWritten(llvm, words, files[0]);
    if (report.execution?.kind !== 'undefined') await new ProgramTriage(report, request, llvm).search(jobs);
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    report.unfinished = TIME_RAN_OUT;
  }
  return { ...report, reduced: distinctReduced(report.reduced) };
}
