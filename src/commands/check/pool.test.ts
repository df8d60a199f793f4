import test from 'ava';
import { parseProgram } from '../../compare/program.ts';
import { runProcess } from '../../support/processes/process.ts';
import { CheckPool } from './pool.ts';

async function killWorker() {
  const { stdout } = await runProcess('pgrep', ['-P', String(process.pid), '-f', 'tinypool'], { seconds: 60 });
  process.kill(Number.parseInt(stdout), 'SIGKILL');
}

test('the death of a worker costs only the results that it owed', async (t) => {
  const [before, after] = await Promise.all(
    ['add i64 %x, %x', 'shl i64 %x, 1'].map((text) =>
      parseProgram(`define i64 @f(i64 %x) {\n%y = ${text}\nret i64 %y\n}`, 'a.ll'),
    ),
  );
  const pool = new CheckPool(1);
  t.teardown(() => pool.close());
  async function verdictsWith(inputs) {
    const verdicts = [];
    for await (const results of pool.decide([{ pairing: { before, after }, positions: [0] }], { inputs, prove: false }))
      verdicts.push(...results.map(({ verdict }) => verdict));
    return verdicts;
  }
  t.deepEqual(await verdictsWith(100), ['tested']);
  const [endless] = await Promise.all([verdictsWith(2 ** 31 - 1), killWorker()]);
  t.deepEqual([endless, await verdictsWith(100)], [['error'], ['tested']]);
});
