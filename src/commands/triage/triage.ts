// `refute triage`: checks the tests as they are, then their mutants, and reduces what only the bad build gets wrong.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Notes } from '../../passes/guard/notes.ts';
import type { CheckOptions } from '../../compare/comparison.ts';
import { definedFunctions, EXTENSIONS, printProgram, type Program } from '../../compare/program.ts';
import { isTimeUp, OutOfTime, throwIfCutOff, TIME_RAN_OUT, unlessOutOfTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import type { Backend } from '../../passes/pass.ts';
import { requireGpuUsed, resolvePass } from '../../passes/resolve.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { ToolUsageError } from '../../passes/toolchain/tool.ts';
import { programOf, requireFolder } from '../../passes/input-files.ts';
import type { Finding } from '../../findings/finding.ts';
import { addStatistics, noStatistics, type Statistics } from '../../findings/statistics.ts';
import type { FuzzTask } from '../../campaign/task.ts';
import { MemoryLedger } from '../../campaign/ledger.ts';
import { LocalRunner } from '../../campaign/runners/local.ts';
import { distinctReduced, type Reduced, reduceFailures, type ReduceOptions } from '../../findings/minimize/reduce.ts';
import { piecesOf, findFailures } from '../../findings/minimize/failures.ts';
import { runUnits, type ScheduleOptions } from '../../campaign/scheduler.ts';
import { usualCommandOf } from './evidence.ts';
import { findBuild, type NamedBuild, planTrials, type Trial } from './plan.ts';
import { agree, type Build, onBuild, triageSubject } from '../../findings/subjects/regression.ts';
import { type ReviewNote, reviewNotes } from './review.ts';
import { TestReader } from './tests.ts';

export interface TriageRequest extends Pick<ScheduleOptions, 'interruption' | 'onProgress'> {
  readonly seed: number;
  readonly jobs: number;
  readonly bad: string;
  readonly good?: string;
  readonly repository?: string;
  /** Passes or a target from the command line, in place of those of the RUN lines. */
  readonly spec: PassSpec;
  readonly check: CheckOptions;
  readonly seconds: number;
  /** Use all of the time, and do not stop at the first miscompile. */
  readonly keepGoing?: boolean;
}

export interface TrialReport {
  readonly pass: string;
  readonly spec: PassSpec;
  /** Functions of the tests, and on how many of them the builds differ. Without a good build, how many the pass changes. */
  readonly seeds: number;
  readonly differing: number;
  /** How many of those could be judged. */
  readonly checked: number;
  /** Of the mutants. */
  readonly statistics: Statistics;
  /** With a good build: where the change does not fire, or makes the code longer. */
  readonly review: readonly ReviewNote[];
}

export interface TriageReport {
  readonly bad: NamedBuild;
  readonly good?: NamedBuild;
  readonly trials: readonly TrialReport[];
  readonly reduced: readonly Reduced[];
  readonly notes: readonly string[];
  /** Why part of the work was not done. */
  readonly unfinished?: string;
  /** The tests' own first command, which a reference pass stands for. */
  readonly usualCommand?: readonly string[];
}

const UNIT_PROGRAMS = { usual: 1024, compiler: 256 };
/** Seeds on which the builds differ are picked this many times as often as all the others together. */
const FAVOUR = 3;
/** For this part of the time, only mutants are tried. After it, programs made from nothing are mixed in. */
const SHARE_NEAR_SEEDS = 0.7;

const isMiscompile = ({ kind, knownClass }: Finding): boolean => kind === 'miscompile' && knownClass === undefined;

interface Start extends TrialReport {
  readonly task: FuzzTask;
  readonly reduced: readonly Reduced[];
}

/** For compilers whose code is run. */
async function withOtherAssembly(seeds: readonly Program[], bad: Backend, good: Backend | undefined): Promise<Program[]> {
  const differing = [];
  for (const module of seeds.filter((seed) => seed.language === 'llvm')) {
    const functions = definedFunctions(module).map((name) => ({ module, name }));
    const assembly = async (backend: Backend): Promise<string> =>
      (await Promise.all(functions.map((fn) => backend.assemblyOf(fn)))).join();
    if (!good || (await assembly(bad)) !== (await assembly(good))) differing.push(module);
  }
  return differing;
}

async function differingSeeds(seeds: readonly Program[], spec: PassSpec, good: Build | undefined): Promise<Program[]> {
  const { backend } = await resolvePass(spec);
  if (backend) return withOtherAssembly(seeds, backend, good && (await resolvePass(onBuild(spec, good))).backend);
  const [outcomes, others] = await Promise.all(
    [spec, good && onBuild(spec, good)].map(async (one) => one && (await resolvePass(one)).run(seeds)),
  );
  return seeds.filter(
    (_, index) => outcomes![index].kind !== 'rejected' && !agree(outcomes![index], others?.[index] ?? { kind: 'unchanged' }),
  );
}

/** Checks the tests as they are, and makes the task that will mutate them. */
async function startTrial({ spec, tests }: Trial, good: Build | undefined, options: ReduceOptions, notes: Notes): Promise<Start> {
  const subject = await options.subjectFor(spec);
  const seeds: Program[] = [];
  const failures = [];
  let judged = 0;
  for (const { text, file, functions } of tests) {
    const program = await programOf(text, file, spec);
    const found = await findFailures(subject, program, { ...options.check, prove: false }, functions);
    for (const obstacle of found.obstacles) notes.add(`${file}: ${obstacle.replaceAll('<stdin>:', 'line ')}`);
    judged += Math.max(0, found.changed - found.obstacles.length);
    failures.push(...found.failures);
    seeds.push(...(await piecesOf(program, functions ?? definedFunctions(program))));
  }
  // A failure is worth reporting even if the time is up.
  const differing = (await differingSeeds(seeds, spec, good).catch(unlessOutOfTime)) ?? [];
  const repeats = differing.length > 0 ? Math.ceil((FAVOUR * (seeds.length - differing.length)) / differing.length) : 0;
  const files = [...seeds, ...Array.from({ length: repeats }, () => differing).flat()].map((seed) => ({
    file: `seed${EXTENSIONS[seed.language]}`,
    text: printProgram(seed),
  }));
  const { name } = subject.pass;
  const unitPrograms = name === 'llc' ? UNIT_PROGRAMS.compiler : UNIT_PROGRAMS.usual;
  const task = {
    name,
    target: { spec, good, seeds: files, check: options.check },
    unitPrograms,
    programs: Infinity,
    share: differing.length > 0 ? FAVOUR : 1,
  };
  if (failures.length === 0) throwIfCutOff();
  const reduced = await reduceFailures(spec, failures, options);
  const passes = good && (await Promise.all([resolvePass(spec), resolvePass(onBuild(spec, good))]));
  const review = passes && !isTimeUp() ? await reviewNotes(differing, ...passes).catch(unlessOutOfTime) : undefined;
  const counts = { seeds: seeds.length, differing: differing.length, checked: Math.min(judged, differing.length) };
  return { pass: name, spec, ...counts, statistics: noStatistics(), review: review ?? [], task, reduced };
}

/** The fuzzer has shrunk the code, but not the pipeline. */
async function withShortPipeline(finding: Finding, spec: PassSpec, options: ReduceOptions): Promise<Reduced[] | undefined> {
  const program = await programOf(finding.before, finding.file, spec);
  const [{ failure }] = await (await options.subjectFor(spec)).examine([program], { ...options.check, explain: false });
  return failure && reduceFailures(spec, [failure], options);
}

async function search(
  starts: readonly Start[],
  request: TriageRequest,
  { seconds, nearSeeds }: { seconds: number; nearSeeds: boolean },
  options: ReduceOptions,
): Promise<Reduced[]> {
  const tasks = starts.map(({ task }) => ({ ...task, target: { ...task.target, nearSeeds } }));
  const ledger = new MemoryLedger(tasks.length, request.seed);
  const runner = new LocalRunner(
    tasks.map(({ target }) => target),
    request.jobs,
  );
  const hasMiscompile = (): boolean => tasks.some((_, task) => ledger.findingsOf(task).some(isMiscompile));
  const isSatisfied = (): boolean => !request.keepGoing && hasMiscompile();
  await runUnits(tasks, ledger, runner, { ...request, seconds, isSatisfied }).finally(() => runner.close());
  const reduced: Reduced[] = [];
  for (const [task, { spec, statistics }] of starts.entries()) {
    addStatistics(statistics, ledger.records[task].coverage);
    for (const finding of ledger.findingsOf(task)) {
      const shorter = isTimeUp() ? undefined : withShortPipeline(finding, spec, { ...options, respell: request.keepGoing });
      reduced.push(...((await shorter?.catch(unlessOutOfTime)) ?? [{ finding, spec }]));
    }
  }
  const [problem] = ledger.problems;
  if (problem !== undefined && reduced.length === 0) throw new InputError(problem);
  // The few miscompiles that one unit finds near the same tests nearly always have one cause.
  const distinct = distinctReduced(reduced);
  const best = distinct.find(({ finding }) => isMiscompile(finding));
  return request.keepGoing ? distinct : distinct.filter((one) => one === best || !isMiscompile(one.finding));
}

export async function triage(inputs: readonly string[], request: TriageRequest): Promise<TriageReport> {
  // As for `--time`, from the start of the process.
  const deadline = request.seconds * 1000;
  const [bad, good] = [await findBuild(request.bad), request.good === undefined ? undefined : await findBuild(request.good)];
  if (bad.build.pass !== undefined && good?.build.llvm !== undefined) {
    throw new InputError('a reference pass as --bad needs a reference pass as --good, or none');
  }
  if (bad.build.pass !== undefined && (request.spec.passes !== undefined || request.spec.toolOptions?.length)) {
    throw new InputError('--passes and the options after -- would have no effect on a reference pass');
  }
  const given = { ...request.spec, ...bad.build };
  await requireGpuUsed(given);
  if (request.repository !== undefined) requireFolder(request.repository);
  const reader = new TestReader(given, request.repository);
  for (const input of inputs) await reader.read(input);
  const notes = new Notes();
  for (const note of reader.notes) notes.add(note);
  const options: ReduceOptions = {
    subjectFor: (spec) => triageSubject(spec, good?.build),
    check: request.check,
    jobs: request.jobs,
    // A signal gets in only between two turns of the event loop.
    shouldStop: () => nextTurn().then(isTimeUp),
  };

  const starts: Start[] = [];
  let unfinished: string | undefined;
  for (const trial of await planTrials(reader.tests, given, notes)) {
    try {
      starts.push(await startTrial(trial, good?.build, options, notes));
    } catch (error) {
      if (error instanceof OutOfTime) {
        unfinished = `${TIME_RAN_OUT} while the tests themselves were checked`;
        break;
      }
      if (!(error instanceof Unsupported || (error instanceof ToolUsageError && trial.spec.confined))) throw error;
      notes.skip(`${trial.tests[0].file}: ${error.message}`);
    }
  }
  if (unfinished === undefined && starts.every(({ seeds }) => seeds === 0)) {
    throw new InputError(['there is no test to start from', ...notes.all].join('\n  '));
  }
  const reduced = starts.flatMap((start) => start.reduced);
  // A test that fails as it is shows what the user came for, whatever its kind.
  let found = reduced.some(({ finding }) => finding.knownClass === undefined);
  for (const nearSeeds of [true, false]) {
    const seconds = ((deadline - performance.now()) / 1000) * (nearSeeds ? SHARE_NEAR_SEEDS : 1);
    if (seconds <= 0 || isTimeUp() || (found && !request.keepGoing)) break;
    reduced.push(
      ...(await search(
        starts.filter(({ seeds }) => seeds > 0),
        request,
        { seconds, nearSeeds },
        options,
      )),
    );
    found = reduced.some(({ finding }) => isMiscompile(finding));
  }
  const trials = starts.map(({ task: _task, reduced: _reduced, ...trial }) => trial);
  if (notes.hasSkippedWork) unfinished ??= 'a RUN line could not be used';
  if (request.interruption?.aborted) unfinished = `the signal ${request.interruption.reason} interrupted it`;
  return {
    bad,
    good,
    trials,
    reduced: distinctReduced(reduced),
    notes: notes.all,
    unfinished,
    usualCommand: usualCommandOf(reader.tests),
  };
}
