import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import test from 'ava';
import { COMMAND, workspace } from '../../cli/testing.ts';
import { JOB, SHARED_PLAN } from './queue-protocol.ts';
import { essenceOf, fakeOpt, launch, SMALL_CAMPAIGN, testWithProgram, unitsDone, until } from '../../cli/testing-campaigns.ts';

/** A server that keeps nothing, so that a restart loses every job. */
async function redisIn(t, program, folder) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  async function start() {
    const server = launch(t, program, ['--bind', '127.0.0.1', '--port', String(port), '--save', ''], folder);
    await until(() => server.output().includes('Ready to accept'));
    return server;
  }
  const refute = (...words) => launch(t, process.execPath, [COMMAND, ...words, '--queue', `redis://127.0.0.1:${port}`], folder);
  return { start, refute };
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

test('a job can carry no command, no path and no option that loads code', (t) => {
  const takes = (spec) =>
    SHARED_PLAN.safeParse({ unitSeconds: 1, memory: 1, seeds: [], pipelines: [{ spec, seeds: [], check: {} }] }).success;
  t.true(takes({ passes: 'loop-mssa(licm),default<O2>', gpu: 'gfx900', toolOptions: ['-mattr=+wavefrontsize64', '-O0'] }));
  const options = ['-load-pass-plugin=a.so', '--load=a.so', '-o=a', '@words', 'a.ll', '-print-changed-diff-path=a', '-mattr'];
  const refused = [{ command: 'cat' }, { llvm: 'build' }, { passes: 'memprof-use<profile-filename=/a>' }];
  t.deepEqual([...refused, ...options.map((option) => ({ toolOptions: [option] }))].filter(takes), []);
  const job = { refute: '1', plan: '0'.repeat(32), pipeline: 0, unit: { seed: 1, number: 0, programs: 1 } };
  t.deepEqual(
    [job, { ...job, command: 'cat' }].map((data) => JOB.safeParse(data).success),
    [true, false],
  );
});
