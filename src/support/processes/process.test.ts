import { spawn } from 'node:child_process';
import { once } from 'node:events';
import test from 'ava';
import { runProcess } from './process.ts';

const node = (script, options = {}) => runProcess(process.execPath, ['-e', script], { seconds: 60, ...options });

test('words reach the program as they are', async (t) => {
  const { stdout } = await runProcess('echo', ['$(id)', ';', '*'], { seconds: 60 });
  t.is(stdout, '$(id) ; *\n');
});

test('each way to end has its status', async (t) => {
  t.like(await node('process.stdin.pipe(process.stdout)', { input: 'text' }), { status: 'succeeded', stdout: 'text' });
  t.like(await node('process.exit(3)', { input: 'x'.repeat(1 << 20) }), { status: 'failed', code: 3 });
  t.like(await node('process.kill(process.pid, "SIGTERM")'), { status: 'crashed', signal: 'SIGTERM' });
  await t.throwsAsync(runProcess('./no-such-program', [], { seconds: 60 }), { message: /no such program/ });
});

test('the time limit also ends what the child started', async (t) => {
  // The result waits for the pipes, which the grandchild would hold open.
  t.like(await runProcess('sh', ['-c', 'sleep 1000 & sleep 1000'], { seconds: 0.2 }), { status: 'timed out' });
});

test('Ctrl-C leaves no child', async (t) => {
  const script = `import { runProcess } from ${JSON.stringify(import.meta.resolve('./process.ts'))};
    const sleeping = runProcess('sleep', ['1000'], { seconds: 1000, sharesOutput: true });
    console.log('started');
    await sleeping;`;
  const parent = spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', script]);
  await once(parent.stdout, 'data');
  parent.kill('SIGINT');
  // `close` waits for the child too, since it shares the pipes.
  t.deepEqual(await once(parent, 'close'), [null, 'SIGINT']);
});
