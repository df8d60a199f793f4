// Which unit comes next. Time decides how many units of a task run, and never what is in one.
import { addStatistics, type Statistics } from '../findings/statistics.ts';
import { unitsIn } from '../findings/store/history.ts';
import type { Workload } from './task.ts';
import type { Ledger, TaskRecord } from './ledger.ts';
import type { Job } from './runners/runner.ts';

type Ranges = TaskRecord['done'];

/** A task that fails this often in a row is given up for the run. */
const MOST_FAILURES = 3;

function withNumber(ranges: Ranges, number: number): Ranges {
  const joined: Ranges = [];
  for (const [from, to] of [...ranges, [number, number + 1]].sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && last[1] >= from) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  return joined;
}

export interface Assignment extends Job {
  /** Its position among this shard's units of the task. */
  readonly turn: number;
}

interface TaskState {
  readonly workload: Workload;
  readonly record: TaskRecord;
  turn: number;
  running: number;
  failures: number;
}

/** With a guess for the units that still run, and in proportion to the task's share. */
function timeSpent({ workload, record: { seconds, done }, running }: TaskState): number {
  const secondsPerUnit = seconds / unitsIn(done) || 1;
  return (seconds + running * secondsPerUnit) / workload.share;
}

export class Schedule {
  readonly #ledger: Ledger;
  readonly #states: readonly TaskState[];

  constructor(workloads: readonly Workload[], ledger: Ledger) {
    this.#ledger = ledger;
    this.#states = workloads.map((workload, task) => ({
      workload,
      record: ledger.records[task],
      turn: 0,
      running: 0,
      failures: 0,
    }));
  }

  /** A task with a goal runs one unit at a time, so that the number of workers cannot change which units run. */
  #isHeldBack(task: number): boolean {
    const { workload, record, running } = this.#states[task];
    const { untilFound, untilChecked } = workload;
    if (untilFound) return running > 0 || this.#ledger.findingsOf(task).length > 0;
    return untilChecked !== undefined && (running > 0 || record.coverage.checked >= untilChecked);
  }

  #peek(task: number): Assignment | undefined {
    const { workload, record, turn: next, failures } = this.#states[task];
    const { seed, shard } = this.#ledger;
    if (failures >= MOST_FAILURES || this.#isHeldBack(task)) return undefined;
    const turn = record.done.find(([from, to]) => from <= next && next < to)?.[1] ?? next;
    // Each task begins at another shard, so that those with few units are spread too.
    const number = turn * shard.count + ((shard.index - 1 + task) % shard.count);
    const programs = Math.min(workload.unitPrograms, workload.programs - number * workload.unitPrograms);
    return programs > 0 ? { task, turn, unit: { seed, number, programs } } : undefined;
  }

  /** Whether no unit runs, and none is left. */
  get isExhausted(): boolean {
    return this.#states.every(({ running }, task) => running === 0 && this.#peek(task) === undefined);
  }

  /** From the task that is furthest behind its share of the time. */
  take(isWelcome: (task: number) => boolean): Assignment | undefined {
    const stateOf = ({ task }: Assignment): TaskState => this.#states[task];
    const [next] = this.#states
      .flatMap((_, task) => (isWelcome(task) && this.#peek(task)) || [])
      .sort((a, b) => timeSpent(stateOf(a)) - timeSpent(stateOf(b)) || stateOf(b).workload.share - stateOf(a).workload.share);
    if (!next) return undefined;
    stateOf(next).turn = next.turn + 1;
    stateOf(next).running++;
    return next;
  }

  complete({ task, turn }: Assignment, seconds: number, coverage: Statistics): void {
    const state = this.#states[task];
    state.running--;
    if (state.failures < MOST_FAILURES) state.failures = 0;
    state.record.done = withNumber(state.record.done, turn);
    state.record.seconds = Number((state.record.seconds + seconds).toFixed(3));
    addStatistics(state.record.coverage, coverage);
  }

  /** The unit is left out. Returns whether its task is given up. */
  fail({ task }: Assignment, isHopeless = false): boolean {
    const state = this.#states[task];
    state.running--;
    state.failures = isHopeless ? MOST_FAILURES : state.failures + 1;
    return state.failures >= MOST_FAILURES;
  }
}
