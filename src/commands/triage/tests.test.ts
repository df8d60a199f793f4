import { join } from 'node:path';
import test from 'ava';
import { createTwoFilesPatch } from 'diff';
import { workspace } from '../../cli/testing.ts';
import { TestReader } from './tests.ts';

const PATH = 'llvm/test/Transforms/InstCombine/a.ll';
const fn = (name) => `define i8 @${name}(i8 %x) {\n  call void @use(i8 %x)\n  %r = load i8, ptr @g\n  ret i8 %r\n}\n\n`;
const OLD = `; RUN: opt -passes=gvn %s\n@g = global i8 0\ndeclare void @use(i8)\n\n${fn('old')}`;
const NEW = OLD + fn('new');
const patchOf = (path, before, after) => createTwoFilesPatch(`a/${path}`, `b/${path}`, before, after);

async function read(argument, repository) {
  const reader = new TestReader({}, repository);
  await reader.read(argument);
  return reader;
}

test('a function that a patch adds is a test, with declarations for what the patch does not show', async (t) => {
  const { folder } = workspace(t, {
    'a.patch': `Subject: [PATCH] x\n\n---\n${patchOf(PATH, OLD, NEW)}-- \n2.39.0\n`.replaceAll('\n', '\r\n'),
  });
  const { tests } = await read(join(folder, 'a.patch'));
  t.is(tests.length, 1);
  t.regex(tests[0].text, /@g = external global[^]*declare void @use\(i8\)[^]*define i8 @new/);
});

for (const [when, text] of [
  ['before', OLD],
  ['after', NEW],
]) {
  test(`a checkout from ${when} the patch gives the rest of the file`, async (t) => {
    const { folder } = workspace(t, { 'a.diff': patchOf(PATH, OLD, NEW), [`repo/${PATH}`]: text });
    const {
      tests: [found],
    } = await read(join(folder, 'a.diff'), join(folder, 'repo'));
    t.like(found, { text: NEW, functions: ['new'] });
    t.is(found.runs[0].spec.passes, 'gvn');
  });
}

test('a path with `..` reads nothing outside the checkout', async (t) => {
  const { folder } = workspace(t, { 'a.diff': patchOf('../outside.ll', OLD, NEW), 'outside.ll': OLD, 'repo/README': '' });
  t.deepEqual((await read(join(folder, 'a.diff'), join(folder, 'repo'))).tests[0].runs, []);
});

test('a commit gives the functions that it touched', async (t) => {
  const { folder, run } = workspace(t, { [PATH]: OLD, 'a.diff': patchOf(PATH, OLD, NEW) });
  const commit = [
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.invalid',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-am',
    'change',
  ];
  for (const words of [['init'], ['add', PATH], commit, ['apply', 'a.diff'], commit]) await run('git', words);
  t.like((await read('HEAD', folder)).tests[0], { text: NEW, functions: ['new'] });
  await t.throwsAsync(read('--output=x', folder), { message: /neither a file nor a commit/ });
});
