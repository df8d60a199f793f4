// One session of a campaign that has a folder: replay, then units until the time or the programs are used up.
import type { Shard } from '../../campaign/ledger.ts';
import type { Runner } from '../../campaign/runners/runner.ts';
import { runUnits, type ScheduleOptions } from '../../campaign/scheduler.ts';
import { Journal } from '../../campaign/journal.ts';
import type { Plan } from '../../campaign/plan/plan.ts';
import { replay } from './replay.ts';
import { Store } from '../../findings/store/store.ts';

export interface SessionOptions extends ScheduleOptions {
  readonly shard: Shard;
  /** For replay, which always runs on this machine. */
  readonly jobs: number;
  readonly runner: Runner;
  readonly warn: (message: string) => void;
}

/** A target that got no turn at all has not been tested, however well the others did. */
function noteIdleTargets(journal: Journal): void {
  const { targets, problems } = journal.session;
  for (const { name, pipelines } of targets) {
    const isIdle = pipelines.length > 0 && pipelines.every(({ coverage }) => coverage.programs === 0);
    if (isIdle && !problems.some(({ target }) => target === name))
      journal.problem(name, 'none of its units ended within the time');
  }
}

/** The run is stored as finished only after `report`, since from then on its findings are no longer new. */
export function runSession(
  plan: Plan,
  folder: string,
  options: SessionOptions,
  report: (journal: Journal) => void,
): Promise<void> {
  const { shard, jobs, runner, warn, interruption } = options;
  return Store.use(folder, async (store) => {
    const journal = new Journal(store, plan, shard, warn);
    const { session } = journal;
    for (const { name, skipped } of plan.targets) if (skipped !== undefined) warn(`skipping ${name}: ${skipped}`);
    if (!session.corpus || session.corpus.unreplayed) {
      const corpus = await replay(plan, journal, jobs);
      if (!interruption?.aborted) session.corpus = corpus;
      journal.save();
    }
    const isExhausted = await runUnits(plan.pipelines, journal, runner, { ...options, seconds: plan.seconds });
    if (interruption?.aborted) session.interrupted = true;
    else if (!isExhausted && plan.targets.length > 1) noteIdleTargets(journal);
    journal.save();
    session.finished = !session.interrupted;
    report(journal);
    journal.save();
  });
}
