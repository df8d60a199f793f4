// One session of a campaign: replay, then units until the time or the programs are used up.
import { addStatistics, noStatistics, type Statistics } from '../fuzz-statistics.ts';
import type { StoredFinding } from './format.ts';
import { Journal, type Shard } from './journal.ts';
import type { Plan } from './plan.ts';
import { replay } from './replay.ts';
import type { Outcome, Runner } from './runner.ts';
import { type Assignment, Schedule } from './schedule.ts';
import type { Store } from './store.ts';

export interface RunOptions {
  readonly shard: Shard;
  readonly runner: Runner;
  /** Ends the session at once, and leaves it to be resumed. */
  readonly signal: AbortSignal;
  readonly warn: (message: string) => void;
  readonly onFinding?: (finding: StoredFinding) => void;
  /** With what this process has covered. */
  readonly onProgress?: (statistics: Statistics, findings: number) => void;
}

/** After the end of the time, running units get this long. Part of a unit never counts, since it may find other things. */
const GRACE_SECONDS = 30;
const TICK_MS = 200;
const SECONDS_BETWEEN_SAVES = 1;

/** Returns whether it came to its end. */
async function fuzz(plan: Plan, journal: Journal, { runner, signal, onFinding, onProgress }: RunOptions): Promise<boolean> {
  const { session } = journal;
  const schedule = new Schedule(plan.pipelines, session);
  const covered = noStatistics();
  const running = new Set<Assignment>();
  const ended: [Assignment, Outcome][] = [];
  const origin = performance.now() - session.seconds * 1000;
  let savedAt = -Infinity;
  let isSaved = true;
  let wake = (): void => {};

  function start(): void {
    for (let next; (next = schedule.take((pipeline) => runner.hasRoom(pipeline)));) {
      const assignment = next;
      running.add(assignment);
      runner.run({ target: assignment.pipeline, unit: assignment.unit }).then((outcome) => {
        ended.push([assignment, outcome]);
        wake();
      });
    }
  }

  function record(assignment: Assignment, outcome: Outcome): void {
    const pipeline = plan.pipelines[assignment.pipeline];
    running.delete(assignment);
    isSaved = false;
    if ('problem' in outcome) {
      const isGivenUp = schedule.fail(assignment);
      if (outcome.isToolBroken) schedule.giveUp(pipeline.owner);
      const consequence = outcome.isToolBroken
        ? 'The target is given up'
        : `${isGivenUp ? '' : 'A unit of '}${pipeline.name} is left out`;
      return journal.problem(pipeline.owner, `${outcome.problem.replace(/\.$/, '')}. ${consequence}`);
    }
    for (const fault of outcome.faults) {
      const news = journal.sight(pipeline, fault);
      if (news) onFinding?.(news);
    }
    schedule.complete(assignment, outcome.seconds, outcome.coverage);
    addStatistics(covered, outcome.coverage);
    onProgress?.(covered, Object.keys(session.found).length);
  }

  for (;;) {
    session.seconds = Math.round(performance.now() - origin) / 1000;
    for (const [assignment, outcome] of ended.splice(0)) record(assignment, outcome);
    if (signal.aborted) return false;
    const isOver = session.seconds >= plan.seconds || schedule.isExhausted;
    if (!isOver) start();
    else if (running.size === 0 || session.seconds >= plan.seconds + GRACE_SECONDS) break;
    if (!isSaved && session.seconds >= savedAt + SECONDS_BETWEEN_SAVES) {
      journal.save();
      [savedAt, isSaved] = [session.seconds, true];
    }
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, TICK_MS);
      wake = () => resolve(clearTimeout(timer));
    });
  }
  const waiting = new Set([...running].map(({ pipeline }) => plan.pipelines[pipeline].owner));
  for (const { name, pipelines } of session.targets) {
    if (waiting.has(name) && pipelines.every(({ done }) => done.length === 0))
      journal.problem(name, 'none of its units ended within the time');
  }
  return true;
}

/** The run is stored as finished only after `report`, since from then on its findings are no longer new. */
export async function runCampaign(plan: Plan, store: Store, options: RunOptions, report: () => void): Promise<void> {
  const journal = new Journal(store, plan, options.shard, options.warn);
  for (const { name, skipped } of plan.targets) if (skipped !== undefined) options.warn(`skipping ${name}: ${skipped}`);
  if (!journal.session.corpus) await replay(plan, journal, options.signal);
  const isFinished = await fuzz(plan, journal, options);
  journal.save();
  journal.session.finished = isFinished;
  if (!isFinished) journal.session.interrupted = true;
  report();
  journal.save();
}
