import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { COMMAND, workspace } from '../../cli/testing.ts';
import { essenceOf, fakeOpt, launch, SMALL_CAMPAIGN, unitsDone, until } from '../../cli/testing-campaigns.ts';
import { idOf } from '../../findings/store/ids.ts';

const campaign = (out, ...more) => ['fuzz', '--config', 'c.yaml', '--out', out, ...more];

test.serial('a killed run, two jobs and merged shards find what an unbroken run finds', async (t) => {
  const { folder, refute, run } = workspace(t, { 'c.yaml': SMALL_CAMPAIGN });
  t.is((await refute(campaign('whole', '-j1'))).code, 1);
  const expected = essenceOf(join(folder, 'whole'));
  t.true(expected.records.length > 1);
  t.is(expected.coverage.programs, 256);

  const victim = launch(t, process.execPath, [COMMAND, ...campaign('killed', '-j1')], folder);
  await until(() => unitsDone(join(folder, 'killed')) > 0);
  t.is(await victim.stop(), null);
  const resumed = await refute(campaign('killed', '-j2'));
  t.regex(resumed.stderr, /resuming the run/);
  t.is(resumed.code, 1);
  t.deepEqual(essenceOf(join(folder, 'killed')), expected);

  for (const index of [1, 2]) await refute(campaign(`shard${index}`, '-j1', '--shard', `${index}/2`));
  t.deepEqual(essenceOf(join(folder, 'shard1')).gaps, ['Of 2 shards, number 2 is not in this folder.']);
  t.is((await refute(['report', 'shard2', 'shard1', 'shard2', '--out', 'merged'])).code, 1);
  t.deepEqual(essenceOf(join(folder, 'merged')), expected);

  const [, command, file, ...options] = expected.records[0].replay;
  t.is((await run(process.execPath, [COMMAND, command, join('merged', file), ...options])).code, 1);
});

test.serial('a finding is new once, then known, then fixed, and new again when it returns', async (t) => {
  const [wrong, right] = [fakeOpt("sed 's/= udiv /= sdiv /'"), fakeOpt('cat')];
  const { folder, json } = workspace(t, {
    'c.yaml': 'programs: 4\ncorpus: cases\ntargets: [{ name: main, llvm: bin, passes: gvn, seeds: seed.ll }]',
    'bin/opt': wrong,
    'seed.ll': 'define i8 @f(i8 %x) {\n  %y = udiv i8 %x, 3\n  ret i8 %y\n}\n',
    'cases/mislabelled.ll': '; expect: correct\ndefine i8 @src() {\n  ret i8 1\n}\ndefine i8 @tgt() {\n  ret i8 2\n}\n',
  });
  async function night(opt) {
    writeFileSync(join(folder, 'bin/opt'), opt);
    const { code, records, summary } = await json(campaign('out', '-j1', '--seed', '1'));
    const statuses = [...new Set(records.map(({ status }) => status))];
    return { isFailure: code === 1, statuses, corpus: summary.corpus.failures.map(({ file, isNew }) => [file, isNew]) };
  }
  const corpus = [['cases/mislabelled.ll', false]];
  t.deepEqual(await night(wrong), { isFailure: true, statuses: ['new'], corpus: [['cases/mislabelled.ll', true]] });
  t.deepEqual(await night(wrong), { isFailure: false, statuses: ['known'], corpus });
  t.deepEqual(await night(right), { isFailure: false, statuses: ['fixed'], corpus });
  t.deepEqual(await night(wrong), { isFailure: true, statuses: ['new'], corpus });
  t.regex(readFileSync(join(folder, 'out/summary.md'), 'utf8'), /back after a fix/);
});

test.serial('a stored finding keeps its identity when its example gets another signature', async (t) => {
  const { folder, json } = workspace(t, {
    'c.yaml': 'programs: 1\ncorpus: []\ntargets: [{ name: main, llvm: bin, passes: gvn, seeds: seed.ll }]',
    'bin/opt': fakeOpt("sed 's/= udiv /= mul /'"),
    'seed.ll': 'define i8 @f(i8 %x) {\n  %y = udiv i8 %x, 3\n  ret i8 %y\n}\n',
  });
  const night = () => json(campaign('out', '-j1', '--seed', '1'));
  await night();
  const findings = join(folder, 'out/findings');
  const file = join(
    findings,
    readdirSync(findings).find((name) => name.endsWith('.json')),
  );
  const stored = JSON.parse(readFileSync(file, 'utf8'));
  const signature = 'gvn: miscompile: udiv';
  t.not(stored.signature, signature);
  const id = idOf('main', signature);
  rmSync(file);
  writeFileSync(join(findings, `${id}.json`), JSON.stringify({ ...stored, id, signature }));

  const { code, records } = await night();
  t.deepEqual(
    records.map((record) => [record.id, record.status]),
    [[id, 'known']],
  );
  t.is(code, 0);
});
