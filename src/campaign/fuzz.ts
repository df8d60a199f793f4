// Runs units of several targets in turn, until the time or the programs are used up.
import { distinctFindings, type Finding } from './finding.ts';
import { FuzzPool } from './fuzz-pool.ts';
import { addStatistics, noStatistics, type Statistics } from './fuzz-statistics.ts';
import type { FuzzTarget } from './fuzz-target.ts';

export interface FuzzTask {
  /** Of the pass. */
  readonly name: string;
  readonly target: FuzzTarget;
  readonly unitPrograms: number;
  /** The most programs to try. */
  readonly programs: number;
  /** Stop at the first unit that finds something. */
  readonly untilFound?: boolean;
  /** Stop at the first unit by which this many changed programs have been checked. */
  readonly untilChecked?: number;
  /** How many units it gets for one of another task. By default 1. */
  readonly share?: number;
}

export interface FuzzOptions {
  readonly seed: number;
  readonly jobs: number;
  readonly seconds?: number;
  /** Ends the run as its time would. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (statistics: Statistics, findings: number) => void;
  /** For each new fault, and for each better example of one. */
  readonly onFinding?: (finding: Finding, isNew: boolean) => void;
}

export interface TaskReport {
  readonly task: FuzzTask;
  readonly statistics: Statistics;
  findings: Finding[];
}

interface Progress extends TaskReport {
  started: number;
  running: number;
}

/** After the end of the time, units get this long to shrink what they have found, and as long again to report it. */
const GRACE_SECONDS = 10;
const LONGEST_TIMEOUT = 2 ** 31 - 1;

function isOpen({ task, started, running, findings, statistics }: Progress): boolean {
  // Its units run one after another, so that the number of threads cannot change which of them run.
  if (task.untilFound && (running > 0 || findings.length > 0)) return false;
  if (task.untilChecked !== undefined && (running > 0 || statistics.checked >= task.untilChecked)) return false;
  return started * task.unitPrograms < task.programs;
}

export async function runFuzz(
  tasks: readonly FuzzTask[],
  { seed, jobs, seconds, signal, onProgress, onFinding }: FuzzOptions,
): Promise<TaskReport[]> {
  const all = tasks.map((task): Progress => ({ task, statistics: noStatistics(), findings: [], started: 0, running: 0 }));
  const pool = new FuzzPool(tasks.map(({ target }) => target));
  const partial = new Map<object, Statistics>();
  const timers: NodeJS.Timeout[] = [];
  let stopping = false;

  function stop(): void {
    stopping = true;
    pool.finishEarly();
    timers.push(setTimeout(() => pool.finishShrinking(), GRACE_SECONDS * 1000));
    timers.push(setTimeout(() => pool.close(), 2 * GRACE_SECONDS * 1000));
  }

  function showProgress(): void {
    const total = noStatistics();
    for (const statistics of [...all.map((progress) => progress.statistics), ...partial.values()])
      addStatistics(total, statistics);
    onProgress?.(
      total,
      all.reduce((count, { findings }) => count + findings.length, 0),
    );
  }

  function next(): Progress | undefined {
    const turn = ({ started, task }: Progress): number => started / (task.share ?? 1);
    return stopping ? undefined : all.filter(isOpen).sort((a, b) => turn(a) - turn(b))[0];
  }

  async function work(): Promise<void> {
    for (let progress = next(); progress; progress = next()) {
      const { unitPrograms, programs } = progress.task;
      const number = progress.started++;
      const job = {
        target: all.indexOf(progress),
        unit: { seed, number, programs: Math.min(unitPrograms, programs - number * unitPrograms) },
      };
      progress.running++;
      const result = await pool.run(job, (statistics) => {
        partial.set(job, statistics);
        showProgress();
      });
      progress.running--;
      addStatistics(progress.statistics, result?.statistics ?? partial.get(job) ?? noStatistics());
      partial.delete(job);
      const known = new Set(progress.findings.map(({ signature }) => signature));
      progress.findings = distinctFindings([...progress.findings, ...(result?.findings ?? [])]);
      for (const finding of result?.findings ?? [])
        if (progress.findings.includes(finding)) onFinding?.(finding, !known.has(finding.signature));
    }
  }

  if (seconds !== undefined) timers.push(setTimeout(stop, Math.min(seconds * 1000, LONGEST_TIMEOUT)));
  signal?.addEventListener('abort', stop, { once: true });
  try {
    await Promise.all(Array.from({ length: jobs }, work));
  } finally {
    stopping = true;
    timers.forEach(clearTimeout);
    await pool.close();
  }
  return all;
}
