// Units on this machine. A worker that hangs or runs out of memory costs one unit, and is replaced.
import { LONGEST_DELAY_MS, OutOfTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { WorkerDied, WorkerPool } from '../../support/processes/pool.ts';
import { type FuzzTarget, subjectOf } from '../units/target.ts';
import type { FuzzTasks } from './fuzz.worker.ts';
import type { Job, JobControl, Outcome, Runner } from './runner.ts';
import { requireWorking } from '../plan/working-tool.ts';

export interface Limits {
  /** Of one worker's heap, in megabytes. */
  readonly memory?: number;
  readonly unitSeconds?: number;
}

/** A unit that takes this long has its tool looked at. */
const SUSPICIOUS_MS = 10_000;

/** What went wrong in a worker, for users. The end of `--time` is no problem, and is thrown again. */
export function problemOf(error: unknown, { memory }: Limits): string {
  if (error instanceof OutOfTime) throw error;
  const { code, message, stack } = error as NodeJS.ErrnoException;
  if (error instanceof WorkerDied && memory !== undefined) {
    return `a worker was killed, or ran out of its ${memory} MB of memory, which \`memory\` sets`;
  }
  const isExpected = code !== undefined || [InputError, Unsupported, WorkerDied].some((kind) => error instanceof kind);
  return isExpected ? message : `internal error: ${process.env.REFUTE_DEBUG ? stack : message}`;
}

export class LocalRunner implements Runner {
  readonly #pool: WorkerPool<FuzzTasks>;
  readonly #jobs: number;
  readonly #targets: readonly FuzzTarget[];
  readonly #limits: Limits;
  #busy = 0;

  constructor(targets: readonly FuzzTarget[], jobs: number, limits: Limits = {}) {
    this.#pool = new WorkerPool({
      name: 'fuzz',
      size: jobs,
      heapMegabytes: limits.memory,
      shared: (task) => targets[task as number],
    });
    this.#jobs = jobs;
    this.#targets = targets;
    this.#limits = limits;
  }

  hasRoom(): boolean {
    return this.#busy < this.#jobs;
  }

  /** A tool that is being rebuilt fails on everything, and that is no fault of the pass. */
  async #brokenTool(target: FuzzTarget): Promise<Outcome | undefined> {
    try {
      return void (await requireWorking((await subjectOf(target)).pass, target.spec));
    } catch (error) {
      return error instanceof OutOfTime ? undefined : { problem: problemOf(error, this.#limits), isToolBroken: true };
    }
  }

  /** Aborts `cancel`, with the outcome as its reason, if the unit has no hope. Call the result to stop watching. */
  #watch(target: FuzzTarget, cancel: AbortController): () => void {
    const { unitSeconds = Infinity } = this.#limits;
    const late: Outcome = { problem: `a unit did not finish in ${unitSeconds} s, which \`unit-time\` sets` };
    const timers = [
      setTimeout(() => cancel.abort(late), Math.min(unitSeconds * 1000, LONGEST_DELAY_MS)),
      setInterval(() => this.#brokenTool(target).then((broken) => broken && cancel.abort(broken)), SUSPICIOUS_MS),
    ];
    return () => timers.forEach(clearTimeout);
  }

  async run({ task, unit }: Job, { finish, onRound }: JobControl = {}): Promise<Outcome> {
    const target = this.#targets[task];
    const cancel = new AbortController();
    const stopWatching = this.#watch(target, cancel);
    const start = performance.now();
    this.#busy++;
    try {
      const result = await this.#pool.run('runUnit', { task, unit }, { finish, cancel: cancel.signal, onProgress: onRound });
      const seconds = (performance.now() - start) / 1000;
      const isSuspect = result.statistics.checked === 0 || result.findings.some(({ kind }) => kind !== 'miscompile');
      return (isSuspect && (await this.#brokenTool(target))) || { ...result, seconds };
    } catch (error) {
      if (cancel.signal.aborted) return cancel.signal.reason;
      const problem = problemOf(error, this.#limits);
      return (await this.#brokenTool(target)) ?? { problem };
    } finally {
      stopWatching();
      this.#busy--;
    }
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
