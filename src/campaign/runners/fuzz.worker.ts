// Runs units for `LocalRunner`.
import { currentDeadline, isTimeUp, WINDING_DOWN_MS } from '../../support/deadline.ts';
import type { TaskContext } from '../../support/processes/pool-protocol.ts';
import { serve } from '../../support/processes/pool-worker.ts';
import { tuneFor } from '../../support/v8-flags.ts';
import { type FuzzTarget, prepareTarget, type UnitRunner } from '../units/target.ts';
import type { UnitResult } from '../units/unit.ts';
import type { Job } from './runner.ts';

/** How long a unit may shrink once it has been asked to finish, and past the deadline of `--time`. */
const SHRINKING_MS = { whenAsked: 10_000, pastDeadline: WINDING_DOWN_MS * 0.7 };

const runners = new Map<number, UnitRunner>();

async function runnerFor(task: number, context: TaskContext): Promise<UnitRunner> {
  if (!runners.has(task)) {
    const target = (await context.fetchShared(task)) as FuzzTarget;
    runners.set(task, await prepareTarget(target));
  }
  return runners.get(task)!;
}

async function runUnit({ task, unit }: Job, context: TaskContext): Promise<UnitResult> {
  const run = await runnerFor(task, context);
  let askedAt = Infinity;
  async function isAsked(): Promise<boolean> {
    if (await context.isAskedToFinish()) askedAt = Math.min(askedAt, Date.now());
    return askedAt < Infinity;
  }
  return run(unit, {
    shouldStop: async () => (await isAsked()) || isTimeUp(),
    async shouldStopShrinking() {
      await isAsked();
      return Date.now() >= Math.min(askedAt + SHRINKING_MS.whenAsked, currentDeadline() + SHRINKING_MS.pastDeadline);
    },
    onRound: context.report,
  });
}

const tasks = { runUnit };
export type FuzzTasks = typeof tasks;
export default serve(tasks);
tuneFor('fuzzing');
