// Runs a plan, be it from a campaign's file or from the options of `refute fuzz`.
import { awaitInTime } from '../../support/deadline.ts';
import { type Ledger, MemoryLedger, type Shard } from '../../campaign/ledger.ts';
import { LocalRunner } from '../../campaign/runners/local.ts';
import type { Plan } from '../../campaign/plan/plan.ts';
import type { QueueRunner } from '../../campaign/runners/queue/runner.ts';
import type { Contents } from '../../findings/store/store.ts';
import { runUnits, type ScheduleOptions } from '../../campaign/scheduler.ts';

export interface CampaignOptions extends ScheduleOptions {
  /** Without one, nothing is kept. */
  readonly folder?: string;
  readonly shard: Shard;
  readonly jobs: number;
  /** The URL of a queue whose workers run the units. */
  readonly queue?: string;
  readonly warn: (message: string) => void;
}

export interface CampaignOutcome {
  readonly ledger: Ledger;
  readonly problems: readonly string[];
  /** The signal that cut the run short. */
  readonly signal?: string;
  readonly store?: Contents;
}

async function openQueue(url: string, plan: Plan, warn: CampaignOptions['warn']): Promise<QueueRunner> {
  const { QueueRunner } = await import('../../campaign/runners/queue/runner.ts');
  return awaitInTime(QueueRunner.open(url, plan, warn));
}

/** `report` is called while the folder is still held. */
export async function runCampaign(
  plan: Plan,
  options: CampaignOptions,
  report: (outcome: CampaignOutcome) => void,
): Promise<void> {
  const { folder, queue, jobs, interruption, warn } = options;
  for (const note of plan.notes) warn(note);
  const targets = plan.pipelines.map(({ target }) => target);
  const runner = queue === undefined ? new LocalRunner(targets, jobs, plan.limits) : await openQueue(queue, plan, warn);
  try {
    if (folder === undefined) {
      const ledger = new MemoryLedger(targets.length, plan.seed ?? plan.newSeed!);
      await runUnits(plan.pipelines, ledger, runner, { ...options, seconds: plan.seconds });
      for (const problem of ledger.problems) warn(problem);
      return report({ ledger, problems: [...ledger.problems], signal: interruption?.reason });
    }
    const { runSession } = await import('./session.ts');
    await runSession(plan, folder, { ...options, runner }, (journal) => {
      const { interrupted, problems } = journal.session;
      const signal = interrupted ? interruption?.reason : undefined;
      report({ ledger: journal, problems: problems.map(({ message }) => message), signal, store: journal.store });
    });
  } finally {
    await runner.close();
  }
}
