import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import test from 'ava';
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { COMMAND, workspace } from '../../../cli/testing.ts';
import { readConfig } from '../../plan/config.ts';
import { hashOf } from '../../../findings/store/ids.ts';
import { planCampaign, REFUTE_VERSION } from '../../plan/plan.ts';
import { JOB, planKey, QUEUE_NAME, SHARED_PLAN } from './protocol.ts';
import { QueueRunner } from './runner.ts';
import { essenceOf, fakeOpt, launch, SMALL_CAMPAIGN, testWithProgram, unitsDone, until } from '../../../cli/testing-campaigns.ts';

/** A server that keeps nothing, so that a restart loses every job. */
async function redisIn(t, program, folder) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  async function start(...options) {
    const server = launch(t, program, ['--bind', '127.0.0.1', '--port', String(port), '--save', '', ...options], folder);
    await until(() => server.output().includes('Ready to accept'));
    return server;
  }
  const refute = (...words) => launch(t, process.execPath, [COMMAND, ...words, '--queue', `redis://127.0.0.1:${port}`], folder);
  function client() {
    const redis = new Redis(port, '127.0.0.1', { maxRetriesPerRequest: null });
    redis.on('error', () => {});
    t.teardown(() => redis.disconnect());
    return redis;
  }
  return { start, refute, client, url: `redis://127.0.0.1:${port}` };
}

const TWO_UNITS =
  'seed: 7\nprograms: 256\nunit-programs: 128\ncorpus: []\ntargets: [{ name: t, pass: xor-or-merged, prove: false }]';
const keyOf = (name) => `bull:${QUEUE_NAME}:${name}`;

/** Waits until `count` jobs wait, and returns their ids. */
async function waitingJobs(client, count) {
  while ((await client.llen(keyOf('wait'))) < count) await sleep(20);
  return client.lrange(keyOf('wait'), 0, -1);
}

testWithProgram('redis-server', 'a queue finds the same, though a worker is killed and Redis restarts', async (t, program) => {
  const { folder, refute } = workspace(t, { 'c.yaml': SMALL_CAMPAIGN });
  await refute(['fuzz', '--config', 'c.yaml', '--out', 'whole', '-j1']);
  const redis = await redisIn(t, program, folder);
  const server = await redis.start();
  const workers = [redis.refute('worker', '-j1'), redis.refute('worker', '-j1')];
  await until(() => workers.every((worker) => worker.output().includes('taking work')));
  const run = redis.refute('fuzz', '--config', 'c.yaml', '--out', 'queued');
  await until(() => unitsDone(join(folder, 'queued')) > 0);
  await Promise.all([workers[0].stop(), server.stop()]);
  await redis.start();
  t.is(await run.ended, 1, run.output());
  t.regex(run.output(), /lost the queue/);
  t.deepEqual(essenceOf(join(folder, 'queued')), essenceOf(join(folder, 'whole')));
  t.is(await workers[1].stop('SIGINT'), 0);
});

testWithProgram('redis-server', 'a worker leaves the work for another LLVM to one that has it', async (t, program) => {
  const { folder } = workspace(t, {
    'c.yaml': 'programs: 8\ncorpus: []\ntargets: [{ name: main, llvm: main, passes: gvn }]',
    'main/opt': fakeOpt('cat'),
    'copy/opt': fakeOpt('cat'),
    'old/opt': fakeOpt('cat', '19.1.7'),
  });
  const redis = await redisIn(t, program, folder);
  await redis.start();
  const run = redis.refute('fuzz', '--config', 'c.yaml', '--out', 'out');
  const old = redis.refute('worker', '--llvm', 'old');
  await until(() => /refusing work for refute \S+ and LLVM 22\.0\.0git/.test(old.output()));
  t.is(unitsDone(join(folder, 'out')), 0);
  await old.stop('SIGINT');
  redis.refute('worker', '--llvm', 'copy');
  await run.ended;
  t.like(essenceOf(join(folder, 'out')), { coverage: { programs: 8 }, problems: [] });
});

testWithProgram('redis-server', 'a unit gets its answer, whichever key is lost and wherever its job is', async (t, program) => {
  const { folder } = workspace(t, { 'c.yaml': TWO_UNITS });
  const redis = await redisIn(t, program, folder);
  await redis.start();
  const client = redis.client();
  const plan = await planCampaign(await readConfig(join(folder, 'c.yaml')), {});
  const runner = await QueueRunner.open(redis.url, plan, () => {});
  t.teardown(() => runner.close());
  // The test takes and ends each job itself, with short locks.
  const worker = new Worker(QUEUE_NAME, null, { connection: client, lockDuration: 500, stalledInterval: 100 });
  worker.on('error', () => {});
  t.teardown(() => worker.close(true));
  await worker.startStalledCheckTimer();
  const take = () => worker.getNextJob('token', { block: false });
  const answer = { problem: 'the answer' };
  const finish = (job) => job.moveToCompleted(job.name ? answer : 'nonsense', 'token', false).catch(() => {});
  const places = {
    waiting: { keys: ['wait', 'marker', 'meta', 'events', 'id', 'JOB'], reach: async () => {} },
    active: { keys: ['active', 'stalled', 'stalled-check', 'JOB', 'JOB:lock'], reach: take },
    delayed: {
      keys: ['delayed', 'JOB'],
      reach: async () => void (await (await take()).moveToDelayed(Date.now() + 100, 'token')),
    },
    completed: { keys: ['completed', 'JOB'], reach: async () => void (await finish(await take())) },
  };
  let number = 0;
  for (const [place, { keys, reach }] of Object.entries(places)) {
    for (const key of keys) {
      let outcome;
      runner.run({ task: 0, unit: { seed: 1, number: number++, programs: 8 } }).then((result) => {
        outcome = result;
      });
      const [id] = await waitingJobs(client, 1);
      let job = await reach();
      await client.del(keyOf(key.replace('JOB', id)));
      while (!outcome || job) {
        await (job ? finish(job) : sleep(20));
        job = await take();
      }
      t.deepEqual(outcome, answer, `${key} was lost with the job ${place}`);
      await client.flushall();
    }
  }
});

testWithProgram('redis-server', 'a run ends whole after evictions, and each end warns once of the policy', async (t, program) => {
  const { folder } = workspace(t, { 'c.yaml': TWO_UNITS });
  const redis = await redisIn(t, program, folder);
  await redis.start('--maxmemory-policy', 'allkeys-lru');
  const client = redis.client();
  const run = redis.refute('fuzz', '--config', 'c.yaml', '--out', 'out');
  await waitingJobs(client, 2);
  await client.del(keyOf('wait'), await client.keys('refute:plan:*'));
  const [id] = await waitingJobs(client, 2);
  await client.del(keyOf(id));
  const worker = redis.refute('worker', '-j1');
  t.is(await run.ended, 0, run.output());
  t.like(essenceOf(join(folder, 'out')), { coverage: { programs: 256 } });
  for (const output of [run.output(), worker.output()]) {
    t.is(output.match(/eviction policy/gi).length, 1);
    t.regex(output, /^refute: .* allkeys-lru.* noeviction$/m);
    t.notRegex(output, /failed/);
  }
});

testWithProgram('redis-server', 'a job outlasts its second stall, and fails on its third', async (t, program) => {
  const { folder } = workspace(t, { 'c.yaml': TWO_UNITS });
  const redis = await redisIn(t, program, folder);
  await redis.start();
  const client = redis.client();
  const run = redis.refute('fuzz', '--config', 'c.yaml', '--out', 'out');
  const ids = await waitingJobs(client, 2);
  // What dead workers leave of two jobs, which had stalled once and twice before.
  const remains = client.multi().rename(keyOf('wait'), keyOf('active')).sadd(keyOf('stalled'), ids);
  await remains.hset(keyOf(ids[0]), 'stc', 1).hset(keyOf(ids[1]), 'stc', 2).exec();
  redis.refute('worker', '-j1');
  t.is(await run.ended, 2);
  t.like(essenceOf(join(folder, 'out')), { coverage: { programs: 128 }, problems: [{ count: 1 }] });
  t.regex(run.output(), /stalled/);
  t.notRegex(run.output(), /eviction/);
});

testWithProgram('redis-server', 'each end refuses a pass that is not known to be harmless', async (t, program) => {
  const { folder } = workspace(t, {
    'c.yaml': 'programs: 8\ncorpus: []\ntargets: [{ name: main, llvm: main, passes: view-cfg }]',
    'main/opt': fakeOpt('cat'),
  });
  const redis = await redisIn(t, program, folder);
  await redis.start();
  const run = redis.refute('fuzz', '--config', 'c.yaml', '--out', 'out');
  t.is(await run.ended, 2);
  t.regex(run.output(), /cannot go through a queue: `view-cfg`/);

  const client = redis.client();
  const pipelines = [{ spec: { passes: 'view-cfg' }, seeds: [], check: {} }];
  const text = JSON.stringify({ unitSeconds: 10, memory: 500, seeds: [], pipelines });
  const plan = hashOf(text, 32);
  await client.set(planKey(plan), text);
  const unit = { seed: 1, number: 0, programs: 1 };
  await new Queue(QUEUE_NAME, { connection: client })
    .on('error', () => {})
    .add('unit', { refute: REFUTE_VERSION, plan, pipeline: 0, unit });
  const worker = redis.refute('worker', '--llvm', 'main');
  await until(() => worker.output().includes('a job failed'));
  t.regex(worker.output(), /cannot go through a queue: `view-cfg`/);
});

test('a job can carry no command and no path to an LLVM', (t) => {
  const takes = (spec) =>
    SHARED_PLAN.safeParse({ unitSeconds: 1, memory: 1, seeds: [], pipelines: [{ spec, seeds: [], check: {} }] }).success;
  t.deepEqual([{ passes: 'gvn' }, { command: 'cat' }, { llvm: 'build' }].map(takes), [true, false, false]);
  const job = { refute: '1', plan: '0'.repeat(32), pipeline: 0, unit: { seed: 1, number: 0, programs: 1 } };
  t.deepEqual(
    [job, { ...job, command: 'cat' }].map((data) => JOB.safeParse(data).success),
    [true, false],
  );
});
