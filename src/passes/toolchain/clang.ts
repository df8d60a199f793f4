// One source file as IR, before clang's own optimiser and after it, or after only its first steps.
import { InputError, Unsupported } from '../../support/errors.ts';
import { runProcess } from '../../support/processes/process.ts';
import { type CompileJob, instrumentationOf } from './clang-jobs.ts';

/** A large C++ file takes minutes. */
const COMPILE_SECONDS = 3600;

/** The optimiser's last step when it is stopped early. */
export interface LastStep {
  /** How many steps have run. */
  readonly count: number;
  /** The pass's class, such as `MemCpyOptPass`. */
  readonly pass: string;
  /** As in `CheckOptions`. */
  readonly perFunction: boolean;
}

async function emit(job: CompileJob, words: readonly string[], input?: string | Uint8Array) {
  const all = ['-cc1', ...job.options, '-w', '-emit-llvm', '-o', '-', ...words];
  const result = await runProcess(job.compiler, all, { input, seconds: COMPILE_SECONDS });
  if (result.status === 'succeeded') return result;
  const complaint = result.stderr.replace(/^(?:BISECT|Running|Skipping|Invalidating|Clearing)\b.*\n/gm, '').trim();
  throw new InputError(`clang ${result.status} on ${job.input}: ${complaint.split('\n').slice(0, 20).join('\n')}`);
}

/** With line numbers. `source` is for a job that reads standard input. */
export async function unoptimisedIr(job: CompileJob, source?: Uint8Array): Promise<string> {
  const option = instrumentationOf(job);
  if (option !== undefined) throw new Unsupported(`${option}, with which the optimiser changes what the code does`);
  const words = ['-disable-llvm-passes', '-debug-info-kind=line-tables-only', '-x', job.language, job.input];
  return (await emit(job, words, source)).stdout;
}

/** It starts from the IR, since a second reading of the source may differ, as with `__TIME__`. */
export async function optimisedIr(job: CompileJob, ir: string): Promise<string> {
  return (await emit(job, ['-x', 'ir', '-'], ir)).stdout;
}

/** A step is one pass on one function, loop or module. Without a limit, all run. */
export async function partlyOptimisedIr(job: CompileJob, ir: string, limit = -1): Promise<{ text: string; last?: LastStep }> {
  const words = ['-mllvm', `-opt-bisect-limit=${limit}`, '-fdebug-pass-manager', '-x', 'ir', '-'];
  const { stdout: text, stderr } = await emit(job, words, ir);
  const tail = stderr.slice(Math.max(0, stderr.lastIndexOf('BISECT: running pass')));
  const match = /^BISECT: running pass \((\d+)\) (.*?) on (.).*\n(?:Running pass: (.*?) on )?/.exec(tail);
  if (!match) return { text };
  // The other units are `[module]` and a `(cycle, of, functions)`.
  return { text, last: { count: Number(match[1]), pass: match[4] ?? match[2], perFunction: !'[('.includes(match[3]) } };
}
