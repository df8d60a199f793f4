// Units on this machine. A thread that hangs or runs out of memory costs one unit, and is replaced.
import { resolvePass } from '../../passes/resolve.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { FuzzPool, type Job } from '../fuzz-pool.ts';
import type { FuzzTarget } from '../fuzz-target.ts';
import { faultOf } from './history.ts';
import { type Limits, requireWorking } from './plan.ts';
import type { Outcome, Runner } from './runner.ts';

/** A unit that takes this long has its tool looked at. */
const SUSPICIOUS_MS = 10_000;
const LONGEST_TIMEOUT = 2 ** 31 - 1;

export function problemOf(error: unknown, { memory }: Limits): string {
  const { code, name, message } = error as NodeJS.ErrnoException;
  if (code === 'ERR_WORKER_OUT_OF_MEMORY') return `a worker ran out of its ${memory} MB of memory, which \`memory\` sets`;
  return name === 'InputError' || code !== undefined ? message : `internal error: ${message}`;
}

export class Threads implements Runner {
  readonly #targets: readonly FuzzTarget[];
  readonly #jobs: number;
  readonly #limits: Limits;
  /** A pool for each thread, so that one can be ended alone. */
  readonly #idle: FuzzPool[] = [];
  readonly #busy = new Set<FuzzPool>();

  constructor(targets: readonly FuzzTarget[], jobs: number, limits: Limits) {
    this.#targets = targets;
    this.#jobs = jobs;
    this.#limits = limits;
  }

  hasRoom(): boolean {
    return this.#busy.size < this.#jobs;
  }

  async #brokenTool(spec: PassSpec): Promise<Outcome | undefined> {
    try {
      return void (await requireWorking(await resolvePass(spec), spec));
    } catch (error) {
      return { problem: problemOf(error, this.#limits), isToolBroken: true };
    }
  }

  async #attempt(pool: FuzzPool, job: Job): Promise<Outcome> {
    const { spec } = this.#targets[job.target];
    const start = performance.now();
    try {
      const { findings, statistics } = (await pool.run(job)) ?? {};
      if (!findings || !statistics) return { problem: 'a worker ended in the middle of a unit' };
      const seconds = (performance.now() - start) / 1000;
      // A tool that is being rebuilt fails on everything, and that is no fault of the pass.
      const isSuspect = statistics.checked === 0 || findings.some(({ kind }) => kind !== 'miscompile');
      return (isSuspect && (await this.#brokenTool(spec))) || { faults: findings.map(faultOf), coverage: statistics, seconds };
    } catch (error) {
      return (await this.#brokenTool(spec)) ?? { problem: problemOf(error, this.#limits) };
    }
  }

  async run(job: Job): Promise<Outcome> {
    const { memory, unitSeconds } = this.#limits;
    const pool = this.#idle.pop() ?? new FuzzPool(this.#targets, memory);
    const timers: NodeJS.Timeout[] = [];
    this.#busy.add(pool);
    const outcome = await new Promise<Outcome>((resolve) => {
      const late = { problem: `a unit did not finish in ${unitSeconds} s, which \`unit-time\` sets` };
      timers.push(
        setTimeout(() => resolve(late), Math.min(unitSeconds * 1000, LONGEST_TIMEOUT)),
        setInterval(
          () => this.#brokenTool(this.#targets[job.target].spec).then((broken) => broken && resolve(broken)),
          SUSPICIOUS_MS,
        ),
      );
      this.#attempt(pool, job).then(resolve);
    });
    timers.forEach(clearTimeout);
    if ('problem' in outcome) await pool.close();
    else this.#idle.push(pool);
    this.#busy.delete(pool);
    return outcome;
  }

  async close(): Promise<void> {
    await Promise.all([...this.#idle.splice(0), ...this.#busy].map((pool) => pool.close()));
  }
}
