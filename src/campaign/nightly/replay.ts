// The first part of a run: the corpus and the earlier findings, on a thread that can be ended at once.
import { on } from 'node:events';
import { dirname, relative } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { CheckOptions } from '../../check/comparison.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { type CorpusCase, readCorpus } from '../corpus.ts';
import { type CorpusRecord, type Fault, now, type StoredFinding } from './format.ts';
import { checkOf, type Journal } from './journal.ts';
import type { Plan } from './plan.ts';
import { problemOf } from './threads.ts';

export interface EarlierFinding {
  readonly finding: StoredFinding;
  /** From the campaign's file. Nothing that a store holds is run. */
  readonly spec: PassSpec;
  readonly check: CheckOptions;
}

export interface ReplayRequest {
  readonly cases: readonly CorpusCase[];
  readonly findings: readonly EarlierFinding[];
}

export type CaseReplay = 'passed' | 'skipped' | { readonly got: string };
export type FindingReplay =
  'fixed' | 'unknown' | { readonly inputs: number; readonly evidence: Pick<Fault, 'reason' | 'detail' | 'witness' | 'after'> };
export type ReplayReport = { readonly index: number } & ({ readonly case: CaseReplay } | { readonly finding: FindingReplay });

/** Shards divide the corpus. Each replays all the findings, since it must know which are fixed to tell what is new. */
export async function replay(plan: Plan, journal: Journal, signal: AbortSignal): Promise<void> {
  const { store, session } = journal;
  const cases = plan.corpus
    .flatMap((folder) => readCorpus(folder).map((entry) => ({ ...entry, file: relative(dirname(folder), entry.path) })))
    .filter((_, index) => index % session.shard.count === session.shard.index - 1);
  const earlier = [...store.findings.values()].flatMap((finding) => {
    const pipeline = plan.pipelines.find(({ owner, key }) => owner === finding.target && key === finding.pipeline);
    return pipeline ? { finding, pipeline } : [];
  });
  const findings = earlier.map(({ finding, pipeline }) => ({
    finding,
    spec: pipeline.target.spec,
    check: checkOf(pipeline, finding.seed),
  }));
  const corpus: CorpusRecord = { passed: 0, skipped: 0, failures: [] };

  function record(report: ReplayReport): void {
    if ('case' in report) {
      const { file, expected } = cases[report.index];
      if (typeof report.case === 'string') corpus[report.case]++;
      else corpus.failures.push({ file, expected, got: report.case.got, since: journal.failingSince(file) ?? now() });
      return;
    }
    const { finding, pipeline } = earlier[report.index];
    if (report.finding === 'fixed' && finding.fixed === undefined) store.saveFinding({ ...finding, fixed: now() });
    if (typeof report.finding !== 'string')
      journal.confirm(pipeline, { ...finding, ...report.finding.evidence }, report.finding.inputs);
  }

  let remaining = cases.length + findings.length;
  if (remaining > 0) {
    const worker = new Worker(new URL(import.meta.resolve('#workers/replay')), {
      workerData: { cases, findings } satisfies ReplayRequest,
      resourceLimits: { maxOldGenerationSizeMb: plan.limits.memory },
    });
    let failure: unknown;
    worker.on('error', (error) => (failure = error));
    try {
      for await (const [report] of on(worker, 'message', { signal }) as AsyncIterable<[ReplayReport]>) {
        record(report);
        if (--remaining === 0) break;
      }
    } catch (error) {
      if (signal.aborted) return;
      if (error !== failure) throw error;
      journal.problem('replay', problemOf(error, plan.limits));
    } finally {
      await worker.terminate();
    }
  }
  session.corpus = corpus;
  journal.save();
}
