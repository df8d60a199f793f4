import test from 'ava';
import { until } from '../../cli/testing-campaigns.ts';
import { InputError } from '../errors.ts';
import { WorkerPool } from './pool.ts';
import { runProcess } from './process.ts';

const NOTHING = { slices: [], options: {} };

function poolFor(t, options) {
  const pool = new WorkerPool({ name: 'check', size: 1, ...options });
  t.teardown(() => pool.close());
  return pool;
}

async function workerIds() {
  const { stdout } = await runProcess('pgrep', ['-P', String(process.pid), '-f', 'tinypool'], { seconds: 60 });
  return stdout.split('\n').filter(Boolean);
}

test.serial('a worker is kept from task to task', async (t) => {
  const pool = poolFor(t);
  await pool.run('decide', NOTHING);
  const first = await workerIds();
  await pool.run('decide', NOTHING);
  t.is(first.length, 1);
  t.deepEqual(await workerIds(), first);
});

test.serial('workers that have grown too large end, and no task is lost', async (t) => {
  const pool = poolFor(t, { size: 2, replaceAtMegabytes: 1 });
  let reports = 0;
  const tasks = Array.from({ length: 7 }, () => pool.run('decide', NOTHING));
  for (const task of tasks) await task.then(() => reports++);
  t.is(reports, 7);
  await until(async () => (await workerIds()).length === 0);
});

test.serial('bad input is still bad input when a worker finds it', async (t) => {
  const broken = { key: 0, small: { text: 'define i8 @f() { ret i8 %x }', file: 'a.ll' } };
  const running = poolFor(t).run('decide', { slices: [{ before: broken, after: broken, positions: [] }], options: {} });
  await t.throwsAsync(running, { instanceOf: InputError, message: /^a\.ll:1:/ });
});
