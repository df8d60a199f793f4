// Units on other machines. The store alone knows what is done, so Redis may forget everything: a job that is gone is added again.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Queue } from 'bullmq';
import type { Job } from '../fuzz-pool.ts';
import { hashOf } from './format.ts';
import type { Plan } from './plan.ts';
import {
  CLAIM,
  connect,
  type Connection,
  type JobData,
  planKey,
  QUEUE_NAME,
  SHARED_PLAN,
  type SharedPlan,
  spellVersions,
} from './queue-protocol.ts';
import { OUTCOME, type Outcome, type Runner } from './runner.ts';
import { validated } from './validate.ts';

const POLL_MS = 200;
const PATIENCE_MS = 10_000;
const CLOSING_MS = 2000;
/** What a killed run leaves in Redis goes after this long. */
const KEPT_SECONDS = 3600;

interface Pending {
  readonly data: JobData;
  readonly resolve: (outcome: Outcome) => void;
  readonly added: number;
  state: 'waiting' | 'running' | 'refused';
}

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
        },
      }) => ({
        spec: { pass, passes, tool, language, triple, gpu, toolOptions },
        seeds: own.map(({ text }) => positions.get(text)),
        check,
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
  readonly #warnOnce: (message: string) => void;
  #isClosed = false;

  static async open(url: string, plan: Plan, warn: (message: string) => void): Promise<QueueRunner> {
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

  run({ target: pipeline, unit: { seed, number, programs } }: Job): Promise<Outcome> {
    const { refute, llvm } = this.#plan.pipelines[pipeline].tools;
    const data = { refute, llvm, plan: this.#hash, pipeline, unit: { seed, number, programs: programs! } };
    // Two builds of LLVM's main branch have one version, and must not share results.
    const id = `unit-${hashOf(this.#plan.fingerprint + JSON.stringify(data), 32)}`;
    return new Promise((resolve) => this.#pending.set(id, { data, resolve, added: Date.now(), state: 'waiting' }));
  }

  async #follow(id: string, pending: Pending): Promise<void> {
    const job = await this.#queue.getJob(id);
    if (this.#isClosed) return;
    if (!job) {
      pending.state = 'waiting';
      await this.#queue.add('unit', pending.data, { jobId: id });
    } else if (job.finishedOn) {
      await job.remove();
      this.#pending.delete(id);
      pending.resolve(
        OUTCOME.safeParse(job.returnvalue).data ?? {
          problem: `a worker failed: ${job.failedReason ?? 'its answer is not readable'}`,
        },
      );
    } else {
      const claim = CLAIM.safeParse(job.progress).data;
      pending.state = !claim ? 'waiting' : claim.refusal === undefined ? 'running' : 'refused';
      if (pending.state === 'running' || Date.now() - pending.added < PATIENCE_MS) return;
      const isAlone = [...this.#pending.values()].every(({ state }) => state !== 'running');
      if (claim || isAlone)
        this.#warnOnce(`waiting for a \`refute worker\` with ${spellVersions(pending.data)}${claim ? `. ${claim.refusal}` : ''}`);
    }
  }

  async #watch(): Promise<void> {
    const key = planKey(this.#hash);
    while (!this.#isClosed) {
      try {
        if (!(await this.#redis.expire(key, KEPT_SECONDS))) await this.#redis.set(key, this.#text, 'EX', KEPT_SECONDS);
        const results = await Promise.allSettled([...this.#pending].map(([id, pending]) => this.#follow(id, pending)));
        for (const result of results) if (result.status === 'rejected') throw result.reason;
      } catch (error) {
        if (!this.#isClosed) this.#warnOnce(`the queue says: ${(error as Error).message}`);
      }
      await sleep(POLL_MS, undefined, { ref: false });
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const withdrawn = Promise.allSettled([...this.#pending.keys()].map((id) => this.#queue.remove(id)));
    await Promise.race([withdrawn, sleep(CLOSING_MS, undefined, { ref: false })]);
    this.#redis.disconnect();
  }
}
