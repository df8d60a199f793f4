// The one loop that runs units, until the time or the programs are used up: for `fuzz`, nightly runs, triage and the library.
import { setMaxListeners } from 'node:events';
import { isTimeUp, unlessOutOfTime } from '../support/deadline.ts';
import type { Finding } from '../findings/finding.ts';
import { addStatistics, noStatistics, type Statistics } from '../findings/statistics.ts';
import type { Workload } from './task.ts';
import type { UnitResult } from './units/unit.ts';
import type { Ledger } from './ledger.ts';
import type { Outcome, Runner } from './runners/runner.ts';
import { type Assignment, Schedule } from './schedule.ts';

export interface ScheduleOptions {
  /** Of fuzzing. `--time` holds besides. */
  readonly seconds?: number;
  /** Asked after each unit. It ends the run as its time would. */
  readonly isSatisfied?: () => boolean;
  /** Tells that a signal set the deadline, so that the run is not over but cut short. */
  readonly interruption?: AbortSignal;
  readonly onNewFinding?: (finding: Finding) => void;
  /** With what this command has covered, and the findings of the run. */
  readonly onProgress?: (statistics: Statistics, findings: number) => void;
}

type NamedWorkload = Workload & { readonly name: string };

/** After the end of the time, units get this long to shrink and report what they have. */
const GRACE_SECONDS = 30;
const TICK_MS = 100;
const SECONDS_BETWEEN_SAVES = 1;

class Scheduler {
  readonly #tasks: readonly NamedWorkload[];
  readonly #ledger: Ledger;
  readonly #runner: Runner;
  readonly #options: ScheduleOptions;
  readonly #schedule: Schedule;
  readonly #finish = new AbortController();
  readonly #running = new Set<Assignment>();
  /** Steps that record the outcome of a unit. The loop takes them, so that their errors are its own. */
  readonly #ended: (() => void)[] = [];
  /** The statistics of units that still run, or were stopped early. */
  readonly #partial = new Map<Assignment, Statistics>();
  readonly #completed = noStatistics();
  #wake: (() => void) | undefined;

  constructor(tasks: readonly NamedWorkload[], ledger: Ledger, runner: Runner, options: ScheduleOptions) {
    this.#tasks = tasks;
    this.#ledger = ledger;
    this.#runner = runner;
    this.#options = options;
    this.#schedule = new Schedule(tasks, ledger);
    setMaxListeners(0, this.#finish.signal);
  }

  #startUnits(): void {
    for (;;) {
      const assignment = this.#schedule.take((task) => this.#runner.hasRoom(task));
      if (!assignment) return;
      this.#running.add(assignment);
      void this.#runUnit(assignment);
    }
  }

  async #runUnit(assignment: Assignment): Promise<void> {
    const onRound = (statistics: Statistics): void => void this.#partial.set(assignment, statistics);
    const [settled] = await Promise.allSettled([this.#runner.run(assignment, { finish: this.#finish.signal, onRound })]);
    this.#ended.push(() => {
      this.#running.delete(assignment);
      if (settled.status === 'fulfilled') this.#record(assignment, settled.value);
      else unlessOutOfTime(settled.reason);
    });
    this.#wake?.();
  }

  #addFindings(task: number, { findings, areShrunk }: UnitResult): void {
    // One that is only half shrunk would pass for a new fault, so it is kept only where there is nothing better.
    const halfShrunk = this.#ledger.findingsOf(task).length === 0 ? findings.slice(0, 1) : [];
    for (const finding of areShrunk ? findings : halfShrunk) {
      if (this.#ledger.addFinding(task, finding)) this.#options.onNewFinding?.(finding);
    }
  }

  #addProblem(assignment: Assignment, { problem, isToolBroken }: Extract<Outcome, { problem: string }>): void {
    const { name } = this.#tasks[assignment.task];
    const isGivenUp = this.#schedule.fail(assignment, isToolBroken);
    const consequence = isToolBroken ? 'The target is given up' : `${isGivenUp ? '' : 'A unit of '}${name} is left out`;
    this.#partial.delete(assignment);
    this.#ledger.addProblem(assignment.task, `${problem.replace(/\.$/, '')}. ${consequence}`);
  }

  /** A unit's findings are in the ledger before the unit counts as done. */
  #record(assignment: Assignment, outcome: Outcome): void {
    if ('problem' in outcome) return this.#addProblem(assignment, outcome);
    this.#addFindings(assignment.task, outcome);
    if (!outcome.isComplete) return void this.#partial.set(assignment, outcome.statistics);
    this.#partial.delete(assignment);
    this.#schedule.complete(assignment, outcome.seconds, outcome.statistics);
    addStatistics(this.#completed, outcome.statistics);
  }

  #showProgress(): void {
    if (!this.#options.onProgress) return;
    const total = noStatistics();
    for (const statistics of [this.#completed, ...this.#partial.values()]) addStatistics(total, statistics);
    const findings = this.#tasks.reduce((count, _, task) => count + this.#ledger.findingsOf(task).length, 0);
    this.#options.onProgress(total, findings);
  }

  #pause(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, TICK_MS);
      this.#wake = () => resolve(clearTimeout(timer));
    });
  }

  async run(): Promise<boolean> {
    const ledger = this.#ledger;
    const { seconds = Infinity, isSatisfied, interruption } = this.#options;
    const origin = performance.now() - ledger.seconds * 1000;
    let nextSave = 0;
    let hasNews = false;
    let lastSecond = Infinity;
    for (;;) {
      ledger.seconds = Math.round(performance.now() - origin) / 1000;
      hasNews ||= this.#ended.length > 0;
      for (const record of this.#ended.splice(0)) record();
      if (ledger.seconds >= seconds || isTimeUp() || isSatisfied?.() || this.#schedule.isExhausted) {
        this.#finish.abort();
        lastSecond = Math.min(lastSecond, ledger.seconds + GRACE_SECONDS);
        if (this.#running.size === 0 || ledger.seconds >= lastSecond) break;
      } else this.#startUnits();
      if (hasNews && ledger.seconds >= nextSave) {
        ledger.save();
        hasNews = false;
        nextSave = ledger.seconds + SECONDS_BETWEEN_SAVES;
      }
      this.#showProgress();
      await this.#pause();
    }
    // A run that resumes does these units again, and counts them then.
    if (interruption?.aborted && ledger.isResumable) this.#partial.clear();
    for (const [{ task }, statistics] of this.#partial) addStatistics(ledger.records[task].coverage, statistics);
    return this.#schedule.isExhausted;
  }
}

/** What the run covers and finds goes into the ledger. Returns whether it ran out of units, and not of time. */
export function runUnits(
  tasks: readonly NamedWorkload[],
  ledger: Ledger,
  runner: Runner,
  options: ScheduleOptions = {},
): Promise<boolean> {
  return new Scheduler(tasks, ledger, runner, options).run();
}
