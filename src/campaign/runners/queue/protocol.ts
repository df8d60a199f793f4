// What goes through Redis. It is data alone: a worker uses its own LLVM, and takes no option that could name a file.
import { z } from 'zod';
import { InputError } from '../../../support/errors.ts';
import type { Outcome } from '../runner.ts';
import { COVERAGE, FAULT } from '../../../findings/store/format.ts';
import { faultOf, findingOf } from '../../../findings/store/history.ts';
import { checkServer } from './server.ts';

export const QUEUE_NAME = 'refute';
/** What a killed run leaves in Redis goes after this long. */
export const KEPT_SECONDS = 3600;
export const planKey = (hash: string): string => `${QUEUE_NAME}:plan:${hash}`;

const count = z.int().nonnegative();

const SPEC = z
  .strictObject({
    pass: z.string(),
    passes: z.string(),
    tool: z.enum(['opt', 'llc']),
    language: z.enum(['llvm', 'mir']),
    triple: z.string(),
    gpu: z.string(),
    toolOptions: z.array(z.string()),
  })
  .partial();

const CHECK = z.strictObject({ inputs: z.int().positive(), prove: z.boolean() }).partial();

/** Seeds can be large, so a plan is stored once, and jobs name it by its hash. */
export const SHARED_PLAN = z
  .strictObject({
    unitSeconds: z.number().positive(),
    memory: z.int().positive(),
    seeds: z.array(z.strictObject({ file: z.string(), text: z.string() })),
    pipelines: z.array(z.strictObject({ spec: SPEC, seeds: z.array(count), check: CHECK, kernels: z.boolean().optional() })),
  })
  .refine(
    ({ seeds, pipelines }) => pipelines.every((pipeline) => pipeline.seeds.every((seed) => seed < seeds.length)),
    'a seed is missing',
  );

/** It stays readable by every release, so that a worker can tell that a job is not for it. */
export const VERSIONS = z.object({ refute: z.string(), llvm: z.string().optional() });

export const JOB = z.strictObject({
  ...VERSIONS.shape,
  plan: z.string().regex(/^[0-9a-f]{32}$/),
  pipeline: count,
  unit: z.strictObject({ seed: count, number: count, programs: z.int().positive() }),
});

/** A job's progress. */
export const CLAIM = z.object({ refusal: z.string().optional() });

/** A worker's answer. Only a whole unit gives one. */
const ANSWER = z.union([
  z.object({ faults: z.array(FAULT), coverage: COVERAGE, seconds: z.number().nonnegative() }),
  z.object({ problem: z.string(), isToolBroken: z.boolean().optional() }),
]);

export type Answer = z.infer<typeof ANSWER>;

export function answerOf(outcome: Outcome): Answer {
  if ('problem' in outcome) return outcome;
  return { faults: outcome.findings.map(faultOf), coverage: outcome.statistics, seconds: outcome.seconds };
}

/** Undefined if it is no answer. The store gives each finding its file and its replay command. */
export function outcomeIn(value: unknown): Outcome | undefined {
  const answer = ANSWER.safeParse(value).data;
  if (!answer || 'problem' in answer) return answer;
  const findings = answer.faults.map((fault) => findingOf({ ...fault, id: '', replay: [] }));
  return { findings, statistics: answer.coverage, seconds: answer.seconds, isComplete: true, areShrunk: true };
}

export type SharedPlan = z.infer<typeof SHARED_PLAN>;
export type JobData = z.infer<typeof JOB>;

export function spellVersions({ refute, llvm }: z.infer<typeof VERSIONS>): string {
  return `refute ${refute}${llvm === undefined ? '' : ` and LLVM ${llvm}`}`;
}

export interface Connection {
  readonly bullmq: typeof import('bullmq');
  readonly redis: import('ioredis').Redis;
}

/** Connects, and from then on reconnects for as long as it takes. Messages never show the URL, which may hold a password. */
export async function connect(url: string, warn: (message: string) => void): Promise<Connection> {
  if (!URL.canParse(url) || !/^rediss?:\/\/[^/]/.test(url)) throw new InputError('--queue takes a URL such as redis://host:6379');
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch((error) => {
    throw /MODULE_NOT_FOUND$/.test(error.code)
      ? new InputError('a queue needs two optional packages. Run `npm install bullmq ioredis`')
      : error;
  });
  const { host } = new URL(url);
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: (attempt) => Math.min(attempt * 100, 2000),
  });
  let cause: Error | undefined;
  redis.on('error', (error) => {
    cause = error;
  });
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    redis.disconnect();
    throw new InputError(`cannot reach the queue at ${host}: ${cause?.message || (error as Error).message}`);
  }
  await checkServer(redis, host, warn);
  const watch = (): unknown => redis.once('reconnecting', () => warn(`lost the queue at ${host}, and waiting for it`));
  watch();
  redis.on('ready', watch);
  return { bullmq, redis };
}
