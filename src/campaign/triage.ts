// `refute triage`: checks the tests as they are, then their mutants, and reduces what only the bad build gets wrong.
import type { CheckOptions } from '../check/comparison.ts';
import { definedFunctions, EXTENSIONS, printProgram, type Program } from '../check/program.ts';
import { InputError, Unsupported } from '../core/errors.ts';
import { resolvePass } from '../passes/resolve.ts';
import type { PassSpec } from '../passes/spec.ts';
import { ToolUsageError } from '../passes/toolchain/tool.ts';
import { programOf } from './files.ts';
import type { Finding } from './finding.ts';
import { type FuzzOptions, type FuzzTask, runFuzz } from './fuzz.ts';
import { addStatistics, noStatistics, type Statistics } from './fuzz-statistics.ts';
import { distinctReduced, type Reduced, reduceFailures, type ReduceOptions } from './reduce.ts';
import { piecesOf, survey } from './reduce-survey.ts';
import { usualCommandOf } from './triage-evidence.ts';
import { findBuild, type NamedBuild, planTrials, type Trial } from './triage-plan.ts';
import { agree, type Build, onBuild, triageSubject } from './triage-subject.ts';
import { TestReader } from './triage-tests.ts';

export interface TriageRequest extends Pick<FuzzOptions, 'seed' | 'jobs' | 'signal' | 'onProgress'> {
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
  /** Of the mutants. */
  readonly statistics: Statistics;
}

export interface TriageReport {
  readonly bad: NamedBuild;
  readonly good?: NamedBuild;
  readonly trials: readonly TrialReport[];
  readonly reduced: readonly Reduced[];
  readonly notes: readonly string[];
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

async function differingSeeds(seeds: readonly Program[], spec: PassSpec, good: Build | undefined): Promise<Program[]> {
  const [outcomes, others] = await Promise.all(
    [spec, good && onBuild(spec, good)].map(async (one) => one && (await resolvePass(one)).run(seeds)),
  );
  return seeds.filter(
    (_, index) => outcomes![index].kind !== 'rejected' && !agree(outcomes![index], others?.[index] ?? { kind: 'unchanged' }),
  );
}

/** Checks the tests as they are, and makes the task that will mutate them. */
async function startTrial(
  { spec, tests }: Trial,
  good: Build | undefined,
  options: ReduceOptions,
  notes: Set<string>,
): Promise<Start> {
  const subject = await options.subjectFor(spec);
  const seeds: Program[] = [];
  const failures = [];
  for (const { text, file, functions } of tests) {
    const program = await programOf(text, file, spec);
    const found = await survey(subject, program, { ...options.check, prove: false }, functions);
    for (const obstacle of found.obstacles) notes.add(`${file}: ${obstacle.replaceAll('<stdin>:', 'line ')}`);
    failures.push(...found.failures);
    seeds.push(...(await piecesOf(program, functions ?? definedFunctions(program))));
  }
  const differing = await differingSeeds(seeds, spec, good);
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
  const reduced = await reduceFailures(spec, failures, options);
  return { pass: name, spec, seeds: seeds.length, differing: differing.length, statistics: noStatistics(), task, reduced };
}

async function search(
  starts: readonly Start[],
  request: TriageRequest,
  { seconds, nearSeeds }: { seconds: number; nearSeeds: boolean },
  options: ReduceOptions,
): Promise<Reduced[]> {
  const done = new AbortController();
  request.signal?.addEventListener('abort', () => done.abort());
  const onFinding = (finding: Finding): void => (isMiscompile(finding) && !request.keepGoing ? done.abort() : undefined);
  const tasks = starts.map(({ task }) => ({ ...task, target: { ...task.target, nearSeeds } }));
  const reports = await runFuzz(tasks, { ...request, seconds, signal: done.signal, onFinding });
  const reduced: Reduced[] = [];
  for (const [index, { statistics, findings }] of reports.entries()) {
    const { spec } = starts[index];
    addStatistics(starts[index].statistics, statistics);
    for (const finding of findings) {
      // The fuzzer has shrunk the code, but not the pipeline.
      const program = await programOf(finding.before, finding.file, spec);
      const check = { ...options.check, seed: request.seed };
      const [{ failure }] = await (await options.subjectFor(spec)).examine([program], { ...check, explain: false });
      reduced.push(
        ...(failure
          ? await reduceFailures(spec, [failure], { ...options, check, respell: request.keepGoing })
          : [{ finding, spec }]),
      );
    }
  }
  // The few miscompiles that one unit finds near the same tests nearly always have one cause.
  const distinct = distinctReduced(reduced);
  const best = distinct.find(({ finding }) => isMiscompile(finding));
  return request.keepGoing ? distinct : distinct.filter((one) => one === best || !isMiscompile(one.finding));
}

export async function triage(inputs: readonly string[], request: TriageRequest): Promise<TriageReport> {
  const deadline = performance.now() + request.seconds * 1000;
  const [bad, good] = [await findBuild(request.bad), request.good === undefined ? undefined : await findBuild(request.good)];
  if (bad.build.pass !== undefined && good?.build.llvm !== undefined) {
    throw new InputError('a reference pass as --bad needs a reference pass as --good, or none');
  }
  const given = { ...request.spec, ...bad.build };
  const reader = new TestReader(given, request.repository);
  for (const input of inputs) await reader.read(input);
  const notes = new Set(reader.notes);
  const options: ReduceOptions = {
    subjectFor: (spec) => triageSubject(spec, good?.build),
    check: request.check,
    shouldStop: () => request.signal?.aborted ?? false,
  };

  const starts: Start[] = [];
  for (const trial of await planTrials(reader.tests, given, notes)) {
    try {
      starts.push(await startTrial(trial, good?.build, options, notes));
    } catch (error) {
      if (!(error instanceof Unsupported || (error instanceof ToolUsageError && trial.spec.confined))) throw error;
      notes.add(`${trial.tests[0].file}: ${error.message}`);
    }
  }
  if (starts.every(({ seeds }) => seeds === 0)) {
    throw new InputError(['there is no test to start from', ...notes].join('\n  '));
  }
  const reduced = starts.flatMap((start) => start.reduced);
  // A test that fails as it is shows what the user came for, whatever its kind.
  let found = reduced.some(({ finding }) => finding.knownClass === undefined);
  for (const nearSeeds of [true, false]) {
    const seconds = ((deadline - performance.now()) / 1000) * (nearSeeds ? SHARE_NEAR_SEEDS : 1);
    if (seconds <= 0 || request.signal?.aborted || (found && !request.keepGoing)) break;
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
  const trials = starts.map(({ pass, spec, seeds, differing, statistics }) => ({ pass, spec, seeds, differing, statistics }));
  return { bad, good, trials, reduced: distinctReduced(reduced), notes: [...notes], usualCommand: usualCommandOf(reader.tests) };
}
