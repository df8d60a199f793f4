// Worker threads that run units.
import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Statistics } from './fuzz-statistics.ts';
import type { FuzzTarget } from './fuzz-target.ts';
import { tuneForFuzzing } from './fuzz-tuning.ts';
import type { Unit, UnitResult } from './fuzz-unit.ts';

export interface WorkerSetup {
  readonly targets: readonly FuzzTarget[];
  /** In shared memory, since a busy worker reads no messages. */
  readonly stopFlag: Int32Array;
}

export interface Job {
  /** A position in the pool's targets. */
  readonly target: number;
  readonly unit: Unit;
}

export type Report = { readonly progress: Statistics } | { readonly result: UnitResult };

/** A round's programs and their lowered forms then die in the young generation, where collecting them is cheap. */
const YOUNG_GENERATION_MB = 96;

/** It starts a thread for each job that is in flight, and reuses idle ones. */
export class FuzzPool {
  readonly #setup: WorkerSetup;
  readonly #workers = new Set<Worker>();
  readonly #idle: Worker[] = [];
  readonly #heapMegabytes: number | undefined;

  constructor(targets: readonly FuzzTarget[], heapMegabytes?: number) {
    this.#heapMegabytes = heapMegabytes;
    tuneForFuzzing();
    this.#setup = { targets, stopFlag: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
  }

  /** Undefined if the pool was closed first. It throws what the worker throws, and that worker is then gone. */
  async run(job: Job, onProgress?: (statistics: Statistics) => void): Promise<UnitResult | undefined> {
    const worker =
      this.#idle.pop() ??
      new Worker(new URL(import.meta.resolve('#workers/fuzz')), {
        workerData: this.#setup,
        resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB, maxOldGenerationSizeMb: this.#heapMegabytes },
      });
    this.#workers.add(worker);
    worker.postMessage(job);
    for await (const [report] of on(worker, 'message', { close: ['exit'] }) as AsyncIterable<[Report]>) {
      if ('result' in report) {
        this.#idle.push(worker);
        return report.result;
      }
      onProgress?.(report.progress);
    }
    return undefined;
  }

  /** Running units end after their present round, and shrink what they have. */
  finishEarly(): void {
    Atomics.store(this.#setup.stopFlag, 0, 1);
  }

  /** Units report their failures as far as they have shrunk them. */
  finishShrinking(): void {
    Atomics.store(this.#setup.stopFlag, 0, 2);
  }

  async close(): Promise<void> {
    await Promise.all([...this.#workers].map((worker) => worker.terminate()));
  }
}
