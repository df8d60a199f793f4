// The first part of a run: the earlier findings, and then the corpus.
import { dirname, relative } from 'node:path';
import { currentDeadline, isTimeUp, unlessOutOfTime } from '../../support/deadline.ts';
import { WorkerPool } from '../../support/processes/pool.ts';
import { readCorpus } from './corpus.ts';
import { problemOf } from '../../campaign/runners/local.ts';
import type { CorpusRecord } from '../../findings/store/format.ts';
import { now } from '../../findings/store/ids.ts';
import { checkOf, type Journal } from '../../campaign/journal.ts';
import type { Plan } from '../../campaign/plan/plan.ts';
import type { ReplayTasks } from './replay.worker.ts';

/** Under `--time`, replay leaves the rest to fuzzing. */
const SHARE_OF_TIME = 1 / 2;

type Pool = WorkerPool<ReplayTasks>;
/** It gives false if it could not be done. */
type Step = () => Promise<boolean>;

/** Each shard replays them all, since it must know which are fixed to tell what is new. */
function stepsForFindings(plan: Plan, journal: Journal, pool: Pool): Step[] {
  return [...journal.store.findings.values()].flatMap((finding) => {
    const pipeline = plan.pipelines.find(({ owner, key }) => owner === finding.target && key === finding.pipeline);
    if (!pipeline) return [];
    return async () => {
      const { spec, cost } = pipeline.target;
      const result = await pool.run('replayFinding', { finding, target: { spec, cost }, check: checkOf(pipeline, finding.seed) });
      if (result === 'fixed' && finding.fixed === undefined) journal.store.saveFinding({ ...finding, fixed: now() });
      if (typeof result !== 'string') journal.confirm(pipeline, { ...finding, ...result.evidence }, result.inputs);
      return result !== 'unknown' || !isTimeUp();
    };
  });
}

/** Shards divide the corpus. */
function stepsForCorpus(plan: Plan, journal: Journal, pool: Pool, corpus: CorpusRecord): Step[] {
  const { index, count } = journal.shard;
  return plan.corpus
    .flatMap((folder) => readCorpus(folder).map((entry) => ({ entry, file: relative(dirname(folder), entry.path) })))
    .filter((_, position) => position % count === index - 1)
    .map(({ entry, file }) => async () => {
      const result = await pool.run('replayCase', entry);
      if (typeof result === 'string') corpus[result]++;
      else if (isTimeUp()) return false;
      else corpus.failures.push({ file, expected: entry.expected, got: result.got, since: journal.failingSince(file) ?? now() });
      return true;
    });
}

export async function replay(plan: Plan, journal: Journal, jobs: number): Promise<CorpusRecord> {
  const pool: Pool = new WorkerPool({ name: 'replay', size: jobs, heapMegabytes: plan.limits.memory });
  const corpus: CorpusRecord = { passed: 0, skipped: 0, failures: [] };
  const steps = [...stepsForFindings(plan, journal, pool), ...stepsForCorpus(plan, journal, pool, corpus)];
  const end = Date.now() + (currentDeadline() - Date.now()) * SHARE_OF_TIME;
  const waiting = steps.values();
  let left = steps.length;

  async function work(): Promise<void> {
    for (const step of waiting) {
      if (Date.now() >= end || isTimeUp()) return;
      try {
        if (await step()) left--;
      } catch (error) {
        journal.problem('replay', problemOf(error, plan.limits));
        left--;
      }
    }
  }

  await Promise.all(Array.from({ length: jobs }, () => work().catch(unlessOutOfTime))).finally(() => pool.close());
  corpus.failures.sort((a, b) => (a.file < b.file ? -1 : 1));
  return { ...corpus, unreplayed: left || undefined };
}
