import { join } from 'node:path';
import test from 'ava';
import { inProject, workspace } from '../../cli/testing.ts';
import { testWithLlvm } from '../../passes/toolchain/testing.ts';
import { readConfig } from './config.ts';
import { planCampaign } from './plan.ts';

const testWithLlc = await testWithLlvm();
const read = (t, text) => readConfig(join(workspace(t, { 'c.yaml': text }).folder, 'c.yaml'));
const TARGET = 'targets:\n  - name: a\n    pass: gep-merge\n';

for (const [text, message] of [
  ['', 'c.yaml: targets: is missing'],
  ['targets: [', 'c.yaml:1:11: Flow sequence'],
  [`${TARGET}    shar: 2`, 'c.yaml:4:5: targets[0]: unknown key `shar`. Did you mean share?'],
  [`${TARGET}    share: 0`, 'c.yaml:4:5: targets[0].share: takes a number above 0'],
  [`${TARGET}    passes: gvn`, 'c.yaml:2:5: targets[0]: give only one of pass, passes and common-passes'],
  [`${TARGET}  - { name: a, mcpu: gfx900 }`, 'c.yaml:4:7: targets[1].name: another target has this name'],
  ['targets: [{ name: a }]', 'c.yaml:1:11: targets[0]: name what to test'],
  [`${TARGET}time: soon`, 'c.yaml:4:1: time: takes seconds, or a time such as 30m or 8h'],
  [`${TARGET}seed: ''`, 'c.yaml:4:1: seed: takes a whole number of at least 0'],
  [`${TARGET}known: [{ note: all }]`, 'c.yaml:4:9: known[0]: say which findings'],
  [TARGET.replace('merge', 'merg'), 'c.yaml:2:5: target a: there is no reference pass `gep-merg`. Did you mean gep-merge?'],
]) {
  test(`it says ${message}`, async (t) => {
    const error = await t.throwsAsync(async () => planCampaign(await read(t, text), {}), { name: 'InputError' });
    t.true(error.message.includes(message), error.message);
  });
}

test('it reads JSON, a byte-order mark and CRLF, and an id that looks like a number', async (t) => {
  const { time, known, targets } = await read(
    t,
    `\uFEFFtime: 1.5h\n${TARGET}known:\n  - id: 001234567e89\n`.replaceAll('\n', '\r\n'),
  );
  t.deepEqual([time, known, targets[0].pass], [5400, [{ id: '001234567e89' }], ['gep-merge']]);
  t.like(await read(t, '{"time": 90, "targets": [{"name": "a", "llvm": 22, "common-passes": true}]}'), {
    time: 90,
    targets: [{ llvm: '22', 'common-passes': true }],
  });
});

test('the shipped campaign runs without LLVM', async (t) => {
  const config = await readConfig(inProject('nightly.yaml'));
  const { targets } = await planCampaign({ ...config, targets: config.targets.map((target) => ({ ...target, llvm: '1' })) }, {});
  t.deepEqual(
    targets.filter(({ skipped }) => skipped === undefined).map(({ name }) => name),
    ['sound-references', 'kernels', 'unsound-references'],
  );
});

testWithLlc('late passes of llc that need the same pipeline share it', async (t, llvm) => {
  const config = await read(t, 'targets: [{ name: a, mcpu: gfx900, passes: [greedy, prologepilog, si-insert-waitcnts] }]');
  t.is((await planCampaign(config, { llvm: llvm.name })).pipelines.length, 2);
});
