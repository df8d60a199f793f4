// Units on other machines. The store alone knows what is done, so Redis may forget any key: a lost job is replaced.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job as QueuedJob, Queue } from 'bullmq';
import { awaitInTime } from '../../../support/deadline.ts';
import { requireHarmlessSpec } from '../../../passes/guard/whole-spec.ts';
import type { Job, Outcome, Runner } from '../runner.ts';
import { hashOf } from '../../../findings/store/ids.ts';
import type { Plan } from '../../plan/plan.ts';
import {
  CLAIM,
  connect,
  type Connection,
  type JobData,
  KEPT_SECONDS,
  outcomeIn,
  planKey,
  QUEUE_NAME,
  SHARED_PLAN,
  type SharedPlan,
  spellVersions,
} from './protocol.ts';
import { validated } from '../../../support/validate.ts';

const POLL_MS = 200;
const PATIENCE_MS = 10_000;
const CLOSING_MS = 500;

interface Pending {
  readonly data: JobData;
  readonly resolve: (outcome: Outcome) => void;
  readonly added: number;
  state: 'waiting' | 'running' | 'refused';
  /** How many of its jobs were lost. Each gets an id of its own, so that what is left of one cannot disturb the next. */
  losses: number;
  isQueued: boolean;
}

const jobIdOf = (unit: string, { losses }: Pending): string => `${unit}-${losses}`;

function shared({ pipelines, limits }: Plan): SharedPlan {
  const seeds = new Map(pipelines.flatMap(({ target }) => target.seeds ?? []).map((seed) => [seed.text, seed]));
  const positions = new Map([...seeds.keys()].map((text, index) => [text, index]));
  const plan = {
    ...limits,
    seeds: [...seeds.values()],
    pipelines: pipelines.map(
      ({
        target: {
          spec: { pass, passes, tool, language, triple, gpu, toolOptions },
          seeds: own = [],
          check,
          kernels,
        },
      }) => ({
        spec: { pass, passes, tool, language, triple, gpu, toolOptions },
        seeds: own.map(({ text }) => positions.get(text)),
        check,
        kernels,
      }),
    ),
  };
  return validated(SHARED_PLAN, plan, ([, index]) => ({ file: `target ${pipelines[Number(index)].owner}` }));
}

export class QueueRunner implements Runner {
  readonly #plan: Plan;
  readonly #text: string;
  readonly #hash: string;
  readonly #redis: Connection['redis'];
  readonly #queue: Queue;
  readonly #pending = new Map<string, Pending>();
  /** Lost jobs whose remains are still to be removed. A worker's lock can hold that up. */
  readonly #abandoned = new Set<string>();
  readonly #warnOnce: (message: string) => void;
  #isClosed = false;

  static async open(url: string, plan: Plan, warn: (message: string) => void): Promise<QueueRunner> {
    for (const { target, owner } of plan.pipelines) await requireHarmlessSpec(target.spec, `target ${owner}`);
    const text = JSON.stringify(shared(plan));
    return new QueueRunner(await connect(url, warn), plan, text, warn);
  }

  private constructor({ bullmq, redis }: Connection, plan: Plan, text: string, warn: (message: string) => void) {
    const said = new Set<string>();
    this.#warnOnce = (message) => void (said.has(message) || (said.add(message), warn(message)));
    this.#plan = plan;
    this.#text = text;
    this.#hash = hashOf(text, 32);
    this.#redis = redis;
    const kept = { age: KEPT_SECONDS };
    this.#queue = new bullmq.Queue(QUEUE_NAME, {
      connection: redis,
      skipVersionCheck: true,
      defaultJobOptions: { removeOnComplete: kept, removeOnFail: kept },
    });
    // The connection reports its own loss.
    this.#queue.on('error', () => {});
    void this.#watch();
  }

  /** It keeps a few more jobs waiting than are running, and so finds out how many workers there are. */
  hasRoom(pipeline: number): boolean {
    const { llvm } = this.#plan.pipelines[pipeline].tools;
    const counts = { waiting: 0, running: 0, refused: 0 };
    for (const { state, data } of this.#pending.values()) if (state !== 'refused' || data.llvm === llvm) counts[state]++;
    return counts.waiting + counts.refused < 2 + counts.running / 2;
  }

  run({ task: pipeline, unit: { seed, number, programs } }: Job): Promise<Outcome> {
    const { refute, llvm } = this.#plan.pipelines[pipeline].tools;
    const data = { refute, llvm, plan: this.#hash, pipeline, unit: { seed, number, programs } };
    // Two builds of LLVM's main branch have one version, and must not share results.
    const id = `unit-${hashOf(this.#plan.fingerprint + JSON.stringify(data), 32)}`;
    const outcome = new Promise<Outcome>((resolve) =>
      this.#pending.set(id, { data, resolve, added: Date.now(), state: 'waiting', losses: 0, isQueued: false }),
    );
    return awaitInTime(outcome);
  }

  /** If the id is there already, as after a killed run, that job is taken over. */
  async #add(unit: string, pending: Pending): Promise<void> {
    await this.#queue.add('unit', pending.data, { jobId: jobIdOf(unit, pending) });
    pending.isQueued = true;
  }

  /** Undefined if no answer can come of the job: its record is gone, or no list holds it. */
  async #find(id: string, { data }: Pending): Promise<{ job: QueuedJob; isActive: boolean } | undefined> {
    const [job, place] = await Promise.all([this.#queue.getJob(id), this.#queue.getJobState(id)]);
    // BullMQ makes a record without data when it moves a job whose record is gone.
    if (!job || JSON.stringify(job.data) !== JSON.stringify(data)) return undefined;
    return place === 'unknown' && !job.finishedOn ? undefined : { job, isActive: place === 'active' };
  }

  #abandon(id: string, pending: Pending): void {
    this.#warnOnce('the queue has lost jobs, which are added again');
    this.#abandoned.add(id);
    pending.losses++;
    pending.isQueued = false;
    pending.state = 'waiting';
  }

  #noteProgress(pending: Pending, progress: unknown, isActive: boolean): void {
    const refusal = CLAIM.safeParse(progress).data?.refusal;
    if (refusal !== undefined) pending.state = 'refused';
    else pending.state = isActive ? 'running' : 'waiting';
    if (pending.state === 'running' || Date.now() - pending.added < PATIENCE_MS) return;
    const waiting = `waiting for a \`refute worker\` with ${spellVersions(pending.data)}`;
    if (refusal !== undefined) this.#warnOnce(`${waiting}. ${refusal}`);
    else if ([...this.#pending.values()].every(({ state }) => state !== 'running')) this.#warnOnce(waiting);
  }

  async #follow(unit: string, pending: Pending): Promise<void> {
    if (this.#isClosed) return;
    if (!pending.isQueued) return this.#add(unit, pending);
    const id = jobIdOf(unit, pending);
    const found = await this.#find(id, pending);
    if (this.#isClosed) return;
    if (!found) return this.#abandon(id, pending);
    const { job, isActive } = found;
    if (!job.finishedOn) return this.#noteProgress(pending, job.progress, isActive);
    await job.remove();
    this.#pending.delete(unit);
    pending.resolve(
      outcomeIn(job.returnvalue) ?? {
        problem: `a worker failed: ${job.failedReason ?? 'its answer is not readable'}`,
      },
    );
  }

  async #clearAway(id: string): Promise<void> {
    if (await this.#queue.remove(id)) this.#abandoned.delete(id);
  }

  async #watch(): Promise<void> {
    const key = planKey(this.#hash);
    while (!this.#isClosed) {
      try {
        if (!(await this.#redis.expire(key, KEPT_SECONDS))) await this.#redis.set(key, this.#text, 'EX', KEPT_SECONDS);
        const results = await Promise.allSettled([
          ...[...this.#abandoned].map((id) => this.#clearAway(id)),
          ...[...this.#pending].map(([unit, pending]) => this.#follow(unit, pending)),
        ]);
        for (const result of results) if (result.status === 'rejected') throw result.reason;
      } catch (error) {
        if (!this.#isClosed) this.#warnOnce(`the queue says: ${(error as Error).message}`);
      }
      await sleep(POLL_MS, undefined, { ref: false });
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const ids = [...this.#pending].map(([unit, pending]) => jobIdOf(unit, pending));
    const withdrawn = Promise.allSettled([...ids, ...this.#abandoned].map((id) => this.#queue.remove(id)));
    await Promise.race([withdrawn, sleep(CLOSING_MS, undefined, { ref: false })]);
    this.#redis.disconnect();
  }
}
