// `refute worker`: takes units from a queue, and runs them with this machine's LLVM.
import { once } from 'node:events';
import type { Job } from 'bullmq';
import { InputError } from '../../../support/errors.ts';
import { requireHarmlessSpec } from '../../../passes/guard/whole-spec.ts';
import type { Llvm } from '../../../passes/toolchain/llvm.ts';
import { LocalRunner } from '../local.ts';
import { hashOf } from '../../../findings/store/ids.ts';
import { REFUTE_VERSION } from '../../plan/plan.ts';
import {
  type Answer,
  answerOf,
  connect,
  JOB,
  KEPT_SECONDS,
  planKey,
  QUEUE_NAME,
  SHARED_PLAN,
  spellVersions,
  VERSIONS,
} from './protocol.ts';
import { parseJson, validated } from '../../../support/validate.ts';

export interface WorkerOptions {
  readonly url: string;
  /** Without one, it runs reference passes only. */
  readonly llvm?: Llvm;
  readonly jobs: number;
  readonly signal: AbortSignal;
  readonly say: (message: string) => void;
}

/** The unit of a worker that has died goes to another after about the sum of these. */
const LOCK = { lockDuration: 10_000, stalledInterval: 5000 };
/** A unit that has killed this many workers fails. */
const MOST_DEATHS = 3;
const RETURN_MS = 1000;

interface Loaded {
  readonly runner: LocalRunner;
  readonly pipelines: number;
  users: number;
}

/** Returns when the signal says so. The units that were running go back to the queue once their locks expire. */
export async function serveQueue({ url, llvm, jobs, signal, say }: WorkerOptions): Promise<void> {
  const { bullmq, redis } = await connect(url, say);
  const own = { refute: REFUTE_VERSION, llvm: llvm?.release };
  const plans = new Map<string, Loaded>();
  let lastRefusal = '';

  async function requireHarmless(text: string): Promise<void> {
    const { pipelines } = parseJson(SHARED_PLAN, text, 'the plan');
    for (const { spec } of pipelines) await requireHarmlessSpec({ ...spec, llvm: llvm?.name, confined: true }, 'the plan');
  }

  function load(hash: string, text: string): Loaded {
    if (hashOf(text, hash.length) !== hash) throw new InputError('the plan does not have the hash that the job names');
    const { seeds, pipelines, ...limits } = parseJson(SHARED_PLAN, text, 'the plan');
    const targets = pipelines.map(({ spec, seeds: positions, check, kernels }) => ({
      spec: { ...spec, llvm: llvm?.name, confined: true },
      seeds: positions.map((position) => seeds[position]),
      check,
      kernels,
    }));
    for (const [other, { runner, users }] of plans) if (users === 0 && plans.delete(other)) void runner.close();
    return { runner: new LocalRunner(targets, jobs, limits), pipelines: targets.length, users: 0 };
  }

  async function giveBack(job: Job): Promise<never> {
    await job.moveToDelayed(Date.now() + RETURN_MS, job.token);
    throw new bullmq.DelayedError();
  }

  async function work(job: Job): Promise<Answer> {
    // The server has lost all of it but its place in the list. Its unit is handed out again as another job.
    if (job.name === undefined) return { problem: 'the queue has lost the job' };
    const wanted = validated(VERSIONS, job.data, () => ({ file: 'the job' }));
    if (wanted.refute !== own.refute || (wanted.llvm ?? own.llvm) !== own.llvm) {
      const refusal = `refusing work for ${spellVersions(wanted)}`;
      if (refusal !== lastRefusal) say(refusal);
      lastRefusal = refusal;
      await job.updateProgress({ refusal: `One with ${spellVersions(own)} has refused` });
      return giveBack(job);
    }
    const { plan: hash, pipeline, unit } = validated(JOB, job.data, () => ({ file: 'the job' }));
    await job.updateProgress({});
    if (!plans.has(hash)) {
      // After a restart of Redis, the plan may come a moment later than the job.
      const text = (await redis.get(planKey(hash))) ?? (await giveBack(job));
      await requireHarmless(text);
      if (!plans.has(hash)) plans.set(hash, load(hash, text));
    }
    const loaded = plans.get(hash)!;
    if (pipeline >= loaded.pipelines) throw new InputError('the plan lacks the pipeline that the job names');
    loaded.users++;
    const outcome = await loaded.runner.run({ task: pipeline, unit }).finally(() => loaded.users--);
    if ('problem' in outcome && !signal.aborted) say(outcome.problem);
    return answerOf(outcome);
  }

  const worker = new bullmq.Worker(QUEUE_NAME, work, {
    connection: redis,
    concurrency: jobs,
    ...LOCK,
    // This many stalls are forgiven.
    maxStalledCount: MOST_DEATHS - 1,
    // For jobs that have lost their own options.
    removeOnComplete: { age: KEPT_SECONDS },
    skipVersionCheck: true,
    runRetryDelay: RETURN_MS,
  });
  // These are a lost connection, which reports itself, and lost locks, whose jobs are run again.
  worker.on('error', () => {});
  worker.on('failed', (_, error) => say(`a job failed: ${error.message}`));
  say(`taking work for ${spellVersions(own)}`);
  if (!signal.aborted) await once(signal, 'abort');
  redis.disconnect();
  await Promise.all([...plans.values()].map(({ runner }) => runner.close()));
}
