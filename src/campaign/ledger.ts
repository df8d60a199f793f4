// Where a run keeps what it learns. A campaign with a folder has a `Journal`; any other keeps it in memory.
import { distinctFindings, type Finding } from '../findings/finding.ts';
import { noStatistics, type Statistics } from '../findings/statistics.ts';

/** The `index`-th of `count` parts of a run, from 1. */
export interface Shard {
  readonly index: number;
  readonly count: number;
}

export const WHOLE_RUN: Shard = { index: 1, count: 1 };

/** How far one task has come. */
export interface TaskRecord {
  /** Ranges `[from, to)` among this shard's units. */
  done: [number, number][];
  /** Of all workers together. */
  seconds: number;
  readonly coverage: Statistics;
}

/** Tasks go by their positions. */
export interface Ledger {
  readonly seed: number;
  readonly shard: Shard;
  readonly records: readonly TaskRecord[];
  /** Whether a later command can go on where this one stops. */
  readonly isResumable: boolean;
  /** Of fuzzing, with those of the commands before this one. */
  seconds: number;
  /** The faults that the task is known to have in this run, best first. */
  findingsOf(task: number): readonly Finding[];
  /** Returns whether the fault is news. */
  addFinding(task: number, finding: Finding): boolean;
  /** Something that cost part of the work. */
  addProblem(task: number, message: string): void;
  save(): void;
}

export class MemoryLedger implements Ledger {
  readonly seed: number;
  readonly shard = WHOLE_RUN;
  readonly records: readonly TaskRecord[];
  readonly isResumable = false;
  seconds = 0;
  readonly problems = new Set<string>();
  readonly #findings: Finding[][];

  constructor(tasks: number, seed: number) {
    this.seed = seed;
    this.records = Array.from({ length: tasks }, () => ({ done: [], seconds: 0, coverage: noStatistics() }));
    this.#findings = this.records.map(() => []);
  }

  findingsOf(task: number): readonly Finding[] {
    return this.#findings[task];
  }

  addFinding(task: number, finding: Finding): boolean {
    const known = this.#findings[task];
    this.#findings[task] = distinctFindings([...known, finding]);
    return this.#findings[task].length > known.length;
  }

  addProblem(_task: number, message: string): void {
    this.problems.add(message);
  }

  save(): void {}
}
