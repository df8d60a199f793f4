// `refute cc`: runs the real clang for a build, and then checks what its optimiser does to each source file.
import { statSync } from 'node:fs';
import { constants } from 'node:os';
import { resolve } from 'node:path';
import type { CheckOptions } from '../../compare/comparison.ts';
import { checkOptionWords } from '../../findings/option-words.ts';
import { displayName, readBytes, STANDARD_INPUT } from '../../passes/input-files.ts';
import { type CompileJob, compileJobs } from '../../passes/toolchain/clang-jobs.ts';
import { findLlvm, toolPath } from '../../passes/toolchain/llvm.ts';
import { isTimeUp, OutOfTime, unlessOutOfTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { runProcess } from '../../support/processes/process.ts';
import { checkPrepared } from '../check/check.ts';
import { type CheckRecord, outOfTime, withoutInputs } from '../check/record.ts';
import { compile, findCulprit, isNewFault } from './compilation.ts';

/** A build has limits of its own, or none. */
const CLANG_SECONDS = 86_400;
/** A build has thousands of functions, so each gets less effort than `refute check` gives it. */
const BUILD_BUDGET: CheckOptions = { inputs: 256, prove: false };

/** What clang was asked for, and has done. */
export interface Build {
  readonly code: number;
  readonly llvm: string;
  readonly words: readonly string[];
  /** None if clang failed. */
  readonly jobs: readonly CompileJob[];
  /** Standard input, if that was compiled. */
  readonly source?: Buffer;
}

export interface Checking {
  readonly options: CheckOptions;
  readonly strict?: boolean;
}

/** Clang gets exactly these words, and this process's own input and output. */
export async function runClang(words: readonly string[], driver: 'clang' | 'clang++', llvmName?: string): Promise<Build> {
  const llvm = await findLlvm(llvmName);
  const clang = toolPath(llvm, driver);
  const { jobs } = await compileJobs(clang, words);
  const source = jobs.some(({ input }) => input === STANDARD_INPUT) ? await readBytes(STANDARD_INPUT) : undefined;
  const sharing = { input: source, sharesInput: source === undefined, sharesOutput: true };
  const { code, signal } = await runProcess(clang, words, { ...sharing, seconds: CLANG_SECONDS });
  return { code: code ?? 128 + constants.signals[signal!], llvm: llvm.name, words, jobs: code === 0 ? jobs : [], source };
}

/** The command that reduces a fault. Clang writes nothing under triage, so the flags can stay as they are. */
function replayOf({ llvm, words, jobs }: Build, { input }: CompileJob, options: CheckOptions): string[] | undefined {
  if (input === STANDARD_INPUT) return undefined;
  const flags = words.filter((word) => !jobs.some((job) => job.input === word));
  const testing = checkOptionWords({ ...options, solver: undefined, proofSeconds: undefined });
  return ['refute', 'triage', input, '--bad', llvm, ...testing, '--', ...flags];
}

async function checkJob(build: Build, job: CompileJob, { options, strict }: Checking): Promise<CheckRecord[]> {
  const canBeReadAgain =
    job.input === STANDARD_INPUT ||
    (!/^\/(?:dev\/(?:stdin|fd\/)|proc\/self\/)/.test(job.input) && statSync(job.input, { throwIfNoEntry: false })?.isFile());
  if (!canBeReadAgain) throw new Unsupported('an input that cannot be read a second time');
  if (isTimeUp()) throw new OutOfTime();
  const compilation = await compile(job, build.source);
  const { before, after, file } = compilation;
  const pairing = { before, after, isByLlvm: true, labels: { file, pass: 'clang' }, replay: [] };
  const records: CheckRecord[] = [];
  for (const record of await checkPrepared([pairing], { options, strict })) {
    const wantsBlame = isNewFault(record) && before.functions.has(record.function);
    const culprit = wantsBlame ? await findCulprit(compilation, record.function, options).catch(unlessOutOfTime) : undefined;
    // The record stays that of its own function, even if the pass broke one that it calls.
    const blamed =
      culprit?.record.function === record.function ? culprit.record : { ...record, pass: culprit?.record.pass ?? record.pass };
    records.push(record.verdict === 'incorrect' ? { ...blamed, replay: replayOf(build, job, options) } : record);
  }
  return records;
}

/** Nothing that goes wrong in a check may break the build, so it becomes a record. */
function recordOfError(file: string, error: unknown): CheckRecord {
  if (error instanceof OutOfTime) return outOfTime(file, '');
  if (error instanceof Unsupported) return withoutInputs(file, '', 'unsupported', error.message);
  return withoutInputs(file, '', 'error', error instanceof InputError ? error.message : `internal error: ${String(error)}`);
}

/** The records of each source file in turn. */
export async function* checkBuild(build: Build, { options, strict }: Checking): AsyncGenerator<CheckRecord[]> {
  const directory = resolve();
  for (const job of build.jobs) {
    const records = await checkJob(build, job, { options: { ...BUILD_BUDGET, ...options }, strict }).catch((error) => [
      recordOfError(displayName(job.input), error),
    ]);
    yield records.map((record) => ({ ...record, directory }));
  }
}
