// How long a command takes is a matter for the benchmark. Here each has work that would never end by itself.
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { nameOfThisProcess } from '../support/owners.ts';
import { COMMAND, workspace } from './testing.ts';
import { fakeOpt, isRunning, launch, until } from './testing-campaigns.ts';

const DOUBLING = 'define i8 @f(i8 %x) {\n  %r = add i8 %x, %x\n  ret i8 %r\n}\n';
const pair = (suffix, result) =>
  `define i32 @src${suffix}(i32 %x) {\n  ret i32 %x\n}\ndefine i32 @tgt${suffix}(i32 %x) {\n  ret i32 ${result}\n}\n`;
const HANGING_OPT = fakeOpt(
  'case "$*" in *print-passes*) printf "Function passes:\\n  gvn\\n"; exit;; esac\necho $$ > "$(dirname "$0")/pid"; exec sleep 600',
);
const WITH_RUN_LINE = `; RUN: opt -passes=gvn %s\n${DOUBLING}`;

test('--time ends a computation, and keeps what was known before it', async (t) => {
  const { json } = workspace(t, { 'pairs.ll': pair(1, 0) + pair(2, '%x') });
  const { code, records } = await json(['check', 'pairs.ll', '--inputs', '1000000000000', '--time', '3']);
  t.is(code, 1);
  t.like(records, [{ verdict: 'incorrect' }, { verdict: 'inconclusive', reason: '--time ran out' }]);
});

for (const words of [['check'], ['reduce'], ['triage', '--bad', 'bin']]) {
  test(`--time ends the tool of ${words[0]}, which is no hang of the pass`, async (t) => {
    const { refute } = workspace(t, { 'a.ll': WITH_RUN_LINE, 'bin/opt': HANGING_OPT });
    const llvm = words[0] === 'triage' ? [] : ['--llvm', 'bin'];
    const { code, stdout, stderr } = await refute([...words, 'a.ll', ...llvm, '--time', '2']);
    t.is(code, 3);
    t.regex(stdout + stderr, /--time ran out/);
  });
}

for (const input of ['-', 'pipe']) {
  test(`--time ends the wait for the input ${input}`, async (t) => {
    const script = 'mkfifo pipe; exec "$@" 0<> pipe';
    const { code, stdout } = await workspace(t).run('sh', [
      '-c',
      script,
      'sh',
      process.execPath,
      COMMAND,
      'check',
      input,
      '--time',
      '1',
    ]);
    t.is(code, 3);
    t.regex(stdout, /--time ran out/);
  });
}

test('a result appears while the next file still waits for its tool', async (t) => {
  const { folder } = workspace(t, { 'cases/a.ll': pair('', 0), 'cases/b.ll': WITH_RUN_LINE, 'bin/opt': HANGING_OPT });
  const command = launch(t, process.execPath, [COMMAND, 'check', 'cases', '--llvm', 'bin'], folder);
  await until(() => command.output() !== '');
  t.regex(command.output(), /^incorrect +cases\/a\.ll/);
  t.notRegex(command.output(), /b\.ll/);
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGKILL']) {
  test(`${signal} leaves no tool and no folder`, async (t) => {
    const { folder } = workspace(t, { 'a.ll': WITH_RUN_LINE, 'bin/opt': HANGING_OPT });
    const [temporary, pidFile] = ['tmp', 'bin/pid'].map((name) => join(folder, name));
    mkdirSync(temporary);
    const command = launch(
      t,
      'env',
      [`TMPDIR=${temporary}`, process.execPath, COMMAND, 'check', 'a.ll', '--llvm', 'bin'],
      folder,
    );
    await until(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8') !== '');
    t.is(readdirSync(temporary).length, 1);
    await command.stop(signal);
    await until(async () => readdirSync(temporary).length === 0 && !(await isRunning(pidFile)));
  });
}

test('the next run clears the folders of a process that has ended, and no others', async (t) => {
  const living = `refute-${nameOfThisProcess()}-0-abcdef`;
  const [machine, id] = nameOfThisProcess().split('-');
  const files = { [`tmp/refute-${machine}-${id}-1-0-abcdef/x`]: '', [`tmp/${living}/x`]: '', 'tmp/refute-notes/x': '' };
  const { folder, run } = workspace(t, { ...files, 'a.ll': DOUBLING });
  await run('env', [`TMPDIR=${folder}/tmp`, process.execPath, COMMAND, 'check', 'a.ll', '--command', 'cat']);
  t.deepEqual(readdirSync(join(folder, 'tmp')).sort(), [living, 'refute-notes'].sort());
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  test(`fuzzing that ${signal} cuts short says so, and does not exit with 0`, async (t) => {
    const { folder } = workspace(t, { copy: '#!/bin/sh\ntouch started\ncat\n' });
    const command = launch(t, process.execPath, [COMMAND, 'fuzz', '--command', './copy', '--time', '600', '-j1'], folder);
    await until(() => existsSync(join(folder, 'started')));
    t.is(await command.stop(signal), 3);
    t.regex(command.output(), new RegExp(`unfinished: the signal ${signal} interrupted it`));
  });
}
