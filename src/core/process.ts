// The one place that starts a process: no shell, always a time limit, and no orphan.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { InputError } from './errors.ts';
import { endChild, trackChild, USES_GROUPS } from './children.ts';

const MAX_OUTPUT_BYTES = 480 << 20;

export interface ProcessOptions {
  readonly input?: string | Uint8Array;
  readonly seconds: number;
  readonly folder?: string;
  /** The child writes to this process's standard output and error, and nothing is collected. */
  readonly sharesOutput?: boolean;
}

export interface ProcessResult {
  /** `failed` is an exit code other than 0, and `crashed` a signal. */
  readonly status: 'succeeded' | 'failed' | 'crashed' | 'timed out';
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** How long the child has been ready to run but waiting, which on a busy machine is no sign of a hang. Linux alone tells. */
function millisecondsWithoutProcessor(id: number): number {
  try {
    return Number(readFileSync(`/proc/${id}/schedstat`, 'utf8').split(' ')[1]) / 1e6;
  } catch {
    return 0;
  }
}

let environment: NodeJS.ProcessEnv | undefined;

export function runProcess(command: string, words: readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  // To put names on a stack trace, LLVM would start another program, which takes seconds.
  environment ??= { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' };
  return new Promise((resolve, reject) => {
    const sink = options.sharesOutput ? 'inherit' : 'pipe';
    const child = spawn(command, words, {
      cwd: options.folder,
      env: environment,
      detached: USES_GROUPS,
      stdio: ['pipe', sink, sink],
    });
    child.on('error', (error: NodeJS.ErrnoException) => {
      reject(new InputError(`cannot start ${command}: ${error.code === 'ENOENT' ? 'no such program' : error.message}`));
    });
    const id = child.pid;
    if (id === undefined) return;

    const untrack = trackChild(id);
    let timedOut = false;
    let excused = 0;
    const expire = (): void => {
      const owed = millisecondsWithoutProcessor(id) - excused;
      if (owed > options.seconds * 50) {
        excused += owed;
        timer = setTimeout(expire, owed);
        return;
      }
      timedOut = true;
      endChild(id);
    };
    // If this thread was busy past the limit, the child may only be waiting for its pipes, so it gets a moment more.
    let timer = setTimeout(() => (timer = setTimeout(expire, options.seconds * 200)), options.seconds * 800);

    let size = 0;
    const [output, errors] = [child.stdout, child.stderr].map((stream) => {
      const chunks: Buffer[] = [];
      stream?.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size <= MAX_OUTPUT_BYTES) chunks.push(chunk);
        else endChild(id);
      });
      return chunks;
    });
    // A tool that stops reading says why through its exit status.
    child.stdin!.on('error', () => {});
    child.stdin!.end(options.input);

    child.on('close', (code, signal) => {
      clearTimeout(timer);
      untrack();
      if (size > MAX_OUTPUT_BYTES) return reject(new InputError(`${command} printed more than ${MAX_OUTPUT_BYTES >> 20} MB`));
      const status = code === 0 ? 'succeeded' : timedOut ? 'timed out' : signal ? 'crashed' : 'failed';
      resolve({ status, code, signal, stdout: Buffer.concat(output).toString(), stderr: Buffer.concat(errors).toString() });
    });
  });
}
