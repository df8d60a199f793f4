// The one place that starts a process: no shell, always a time limit, and no orphan.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { InputError } from '../errors.ts';
import { awaitInTime, LONGEST_DELAY_MS, throwIfCutOff } from '../deadline.ts';
import { announceChild, HAS_PROCESS_GROUPS, kill, trackChild } from './leftovers.ts';

const MAX_OUTPUT_BYTES = 480 << 20;
const LAST_WORDS_MS = 2000;

export interface ProcessOptions {
  readonly input?: string | Uint8Array;
  readonly seconds: number;
  /** Where it runs, and keeps its temporary files. */
  readonly folder?: string;
  /** The child writes to this process's standard output and error, and nothing is collected. */
  readonly sharesOutput?: boolean;
  /** The child reads this process's standard input, in place of `input`. */
  readonly sharesInput?: boolean;
  /** Standard output is no text, and comes as `bytes` alone. */
  readonly writesBytes?: boolean;
  /** When its time is up, the child is first sent SIGABRT, at which LLVM says what it was working on. */
  readonly tellsWhereItHung?: boolean;
  /** The child gets none of this process's environment. */
  readonly isStranger?: boolean;
}

export interface ProcessResult {
  /** `failed` is an exit code other than 0, and `crashed` a signal. */
  readonly status: 'succeeded' | 'failed' | 'crashed' | 'timed out';
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly stdout: string;
  readonly stderr: string;
  readonly bytes?: Buffer;
}

/** How long the child has been ready to run but waiting, which on a busy machine is no sign of a hang. Linux alone tells. */
function millisecondsWithoutProcessor(id: number): number {
  try {
    return Number(readFileSync(`/proc/${id}/schedstat`, 'utf8').split(' ')[1]) / 1e6;
  } catch {
    return 0;
  }
}

/** Each child leads a process group, so that a wrapper script ends together with what it started. */
const groupOf = (id: number): number => (HAS_PROCESS_GROUPS ? -id : id);

/** Calls `expire` once the child has had its time. Call the result to cancel that. */
function limitTime(id: number, seconds: number, expire: () => void): () => void {
  let excused = 0;
  let timer: NodeJS.Timeout;
  const wait = (milliseconds: number, then: () => void): void => {
    timer = setTimeout(then, Math.min(milliseconds, LONGEST_DELAY_MS));
  };
  const check = (): void => {
    const owed = millisecondsWithoutProcessor(id) - excused;
    if (owed <= seconds * 50) return expire();
    excused += owed;
    wait(owed, check);
  };
  // If this thread was busy past the limit, the child may only be waiting for its pipes, so it gets a moment more.
  wait(seconds * 800, () => wait(seconds * 200, check));
  return () => clearTimeout(timer);
}

function statusOf(code: number | null, signal: NodeJS.Signals | null, timedOut: boolean): ProcessResult['status'] {
  if (code === 0) return 'succeeded';
  if (timedOut) return 'timed out';
  return signal ? 'crashed' : 'failed';
}

async function resultOf(child: ChildProcess, id: number, options: ProcessOptions): Promise<ProcessResult> {
  const untrack = trackChild(groupOf(id));
  let timedOut = false;
  let lastWords: NodeJS.Timeout | undefined;
  const cancelLimit = limitTime(id, options.seconds, () => {
    timedOut = true;
    if (options.tellsWhereItHung && child.kill('SIGABRT')) lastWords = setTimeout(() => kill(groupOf(id)), LAST_WORDS_MS);
    else kill(groupOf(id));
  });

  let size = 0;
  const [output, errors] = [child.stdout, child.stderr].map((stream) => {
    const chunks: Buffer[] = [];
    stream?.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= MAX_OUTPUT_BYTES) chunks.push(chunk);
      else kill(groupOf(id));
    });
    return chunks;
  });
  // A tool that stops reading says why through its exit status.
  child.stdin?.on('error', () => {}).end(options.input);

  const [code, signal] = await once(child, 'close');
  cancelLimit();
  clearTimeout(lastWords);
  untrack();
  if (size > MAX_OUTPUT_BYTES) throw new InputError(`${child.spawnfile} printed more than ${MAX_OUTPUT_BYTES >> 20} MB`);
  const [bytes, stderr] = [Buffer.concat(output), Buffer.concat(errors).toString()];
  const written = options.writesBytes ? { stdout: '', bytes } : { stdout: bytes.toString() };
  return { status: statusOf(code, signal, timedOut), code, signal, stderr, ...written };
}

let environment: NodeJS.ProcessEnv | undefined;

/** Throws `OutOfTime` if `--time` ends first. */
export async function runProcess(command: string, words: readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  throwIfCutOff();
  // To put names on a stack trace, LLVM would start another program, which takes seconds.
  environment ??= { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' };
  const temporaryFiles = options.folder === undefined ? {} : { TMPDIR: options.folder };
  const sink = options.sharesOutput ? 'inherit' : 'pipe';
  const child = spawn(command, words, {
    cwd: options.folder,
    env: { ...(options.isStranger ? {} : environment), ...temporaryFiles, ...announceChild() },
    detached: HAS_PROCESS_GROUPS,
    stdio: [options.sharesInput ? 'inherit' : 'pipe', sink, sink],
  });
  const id = child.pid;
  if (id === undefined) {
    const [error] = (await once(child, 'error')) as [NodeJS.ErrnoException];
    throw new InputError(`cannot start ${command}: ${error.code === 'ENOENT' ? 'no such program' : error.message}`);
  }
  return awaitInTime(resultOf(child, id, options), () => kill(groupOf(id)));
}
