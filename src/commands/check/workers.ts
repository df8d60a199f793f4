// The workers of one run of `refute check`. Most runs are over before any would have started.
import type { CheckPool } from './pool.ts';

export class Workers {
  /** Undefined until they are started. */
  pool: CheckPool | undefined;
  readonly #jobs: number;

  constructor(jobs: number) {
    this.#jobs = jobs;
  }

  /** With one job, the work stays in this process. */
  async start(): Promise<void> {
    if (this.pool || this.#jobs === 1) return;
    const { CheckPool } = await import('./pool.ts');
    this.pool ??= new CheckPool(this.#jobs);
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.close();
  }
}
