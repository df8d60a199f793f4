// `refute fuzz --config`.
import type { InferredOptionTypes } from 'yargs';
import type { Contents } from '../campaign/nightly/store.ts';
import { InputError } from '../core/errors.ts';
import { jobsOf, textOption } from './options.ts';

const CAMPAIGN = 'A campaign:';

export const campaignOptions = {
  config: textOption('A file of targets. Findings and reports go to --out, and a run that was stopped resumes', CAMPAIGN),
  shard: textOption('I/N: do only the I-th of N parts, from 1. `refute report` merges the folders', CAMPAIGN),
  queue: textOption('A Redis or Valkey URL. `refute worker` then does the fuzzing', CAMPAIGN),
} as const;

interface Given extends Partial<InferredOptionTypes<typeof campaignOptions>> {
  readonly seeds: readonly string[];
  readonly out?: string;
  readonly llvm?: string;
  readonly time?: number;
  readonly programs?: number;
  readonly seed?: number;
  readonly jobs?: number;
  readonly json?: boolean;
}

const WITH_CONFIG = new Set([
  ...Object.keys(campaignOptions),
  'out',
  'llvm',
  'time',
  'programs',
  'seed',
  'jobs',
  'j',
  'json',
  '$0',
]);
const MOST_SHARDS = 1024;

export function isCampaign(given: Given): boolean {
  const needy = (['shard', 'queue'] as const).find((name) => given[name] !== undefined);
  if (needy && given.config === undefined) throw new InputError(`--${needy} needs --config FILE`);
  return given.config !== undefined;
}

function shardOf(text = '1/1'): { index: number; count: number } {
  const [, index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).map(Number);
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InputError(`--shard takes I/N, such as 1/4, with I from 1 to N and N at most ${MOST_SHARDS}, not \`${text}\``);
}

/** The listeners stay, since npm and a terminal may each send the signal. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  return controller.signal;
}

export async function fuzzCampaign(given: Given): Promise<void> {
  const { out, llvm, time: seconds, programs, seed, queue } = given;
  const [stray] =
    Object.entries(given).find(
      ([name, value]) =>
        name !== '_' && !WITH_CONFIG.has(name) && (Array.isArray(value) ? value.length > 0 : value !== undefined),
    ) ?? [];
  if (stray !== undefined) {
    const what = { seeds: 'seeds', '--': 'options after --' }[stray] ?? `--${stray}`;
    throw new InputError(`--config does not go with ${what}. The file says what to test`);
  }
  if (out === undefined) throw new InputError('--config needs --out FOLDER, for the findings and the reports');
  const shard = shardOf(given.shard);
  const { readConfig } = await import('../campaign/nightly/config.ts');
  const { planCampaign } = await import('../campaign/nightly/plan.ts');
  const { runCampaign } = await import('../campaign/nightly/run.ts');
  const { Store } = await import('../campaign/nightly/store.ts');
  const { Threads } = await import('../campaign/nightly/threads.ts');
  const { campaignProgress, publish } = await import('../report/nightly/publish.ts');
  const config = await readConfig(given.config!);
  const plan = await planCampaign(config, { llvm, seconds, programs, seed });
  const progress = campaignProgress();
  const runner =
    queue === undefined
      ? new Threads(
          plan.pipelines.map(({ target }) => target),
          jobsOf(given),
          plan.limits,
        )
      : await (await import('../campaign/nightly/queue.ts')).QueueRunner.open(queue, plan, progress.warn);
  const signal = interruption();
  function report(store: Contents): void {
    progress.clear();
    process.exitCode = publish(out!, store, given.json, shard);
  }
  try {
    await Store.use(out, (store) => runCampaign(plan, store, { shard, runner, signal, ...progress }, () => report(store)));
  } finally {
    progress.clear();
    await runner.close();
  }
}
