import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { workspace } from './testing.ts';

const testWithOpt = await testWithLlvm();

const PASSING_SEED = `define ptr @swizzle(ptr %p, i32 %x) {
  %even = shl i32 %x, 4
  %index = xor i32 %even, 4
  %address = getelementptr i8, ptr %p, i32 %index
  ret ptr %address
}
`;

test.serial('with no pass named, every reference pass behaves as recorded', async (t) => {
  const { REFERENCE_PASSES } = await import('../passes/reference/index.ts');
  const { code, records, summary } = await workspace(t).json(['fuzz']);
  t.is(code, 0);
  t.is(summary.passes.length, REFERENCE_PASSES.length);
  for (const { name, sound, size } of REFERENCE_PASSES) {
    const sizes = records.filter(({ pass }) => pass === name).map(({ instructions }) => instructions);
    t.true(sound ? sizes.length === 0 : Math.min(...sizes) <= size + 1, name);
  }
});

test.serial('the findings do not depend on the number of workers', async (t) => {
  const { json } = workspace(t);
  const run = (jobs) => json(['fuzz', '--pass', 'xor-or-merged', '--seed', '3', '--programs', '4400', '--jobs', jobs]);
  const [one, two] = [await run('1'), await run('2')];
  t.is(one.code, 1);
  t.deepEqual(two.records, one.records);
  t.deepEqual({ ...two.summary, seconds: 0 }, { ...one.summary, seconds: 0 });
});

test.serial('a fault next to a passing seed is found, saved and replayed', async (t) => {
  const { folder, json, refute } = workspace(t, { 'seed.ll': PASSING_SEED });
  t.is((await refute(['check', 'seed.ll', '--pass', 'xor-bits-draft', '--no-prove'])).code, 0);
  const options = ['--pass', 'xor-bits-draft', '--seed', '1', '--programs', '1000', '--out', 'found'];
  const {
    records: [{ file, replay }],
  } = await json(['fuzz', 'seed.ll', ...options]);
  for (const name of [file, 'store.json', 'report.html']) t.true(existsSync(join(folder, 'found', name)), name);
  t.is((await refute(replay.slice(1))).code, 1);
});

test.serial('a later run leaves the example of an earlier finding as it is', async (t) => {
  const { folder, json } = workspace(t);
  const run = (seed) => json(['fuzz', '--pass', 'xor-or-merged', '--programs', '500', '--out', 'o', '-j1', '--seed', seed]);
  const { records } = await run('1');
  t.true(records.length > 0);
  for (const seed of ['2', '3']) t.is((await run(seed)).code, 1);
  for (const { file, before } of records) t.is(readFileSync(join(folder, 'o', file), 'utf8'), before);
});

test.serial('a pass that never fires has not been checked', async (t) => {
  const { code, summary } = await workspace(t).json(['fuzz', '--command', 'cat', '--programs', '8']);
  t.like({ code, ...summary }, { code: 3, programs: 8, changed: 0 });
});

test.serial('bad usage is refused by name', async (t) => {
  const { refute } = workspace(t, { 'empty.ll': 'declare void @f()\n', 'broken.ll': 'define i8 @f() {\n  ret i9 0\n}\n' });
  const complaints = [
    [['--pass', 'xor-bits-drat'], /Did you mean xor-bits-draft/],
    [['empty.ll', '--pass', 'gep-merge'], /the seeds define no function/],
    [['broken.ll', '--pass', 'gep-merge'], /broken\.ll:2/],
  ];
  for (const [words, complaint] of complaints) {
    const { code, stderr } = await refute(['fuzz', ...words]);
    t.is(code, 2);
    t.regex(stderr, complaint);
  }
});

testWithOpt('real faults of opt are found from nothing', async (t) => {
  const pass = ['--llvm', '22', '--passes', 'separate-const-offset-from-gep', '--mtriple', 'nvptx64-nvidia-cuda'];
  const { code, records } = await workspace(t).json(['fuzz', ...pass, '--seed', '1', '--programs', '2000', '--jobs', '1']);
  t.is(code, 1);
  t.true(records.some(({ kind, instructions }) => kind === 'miscompile' && instructions === 2));
});
