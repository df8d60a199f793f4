import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { fakeOpt, FORMAT_1, launch, until } from '../../cli/testing-campaigns.ts';
import { COMMAND, workspace } from '../../cli/testing.ts';
import { mergeInto } from './merge.ts';
import { exitCodeOf, overviewOf } from './overview.ts';
import { readStore, Store } from './store.ts';

const [TEMPLATE] = readStore(FORMAT_1).sessions.values();
const DAY = 24 * 60;
const timeOf = (minute) => new Date(Date.UTC(2030, 0, 1, 0, minute)).toISOString();
const idOf = (minute) => `${timeOf(minute).replace(/[-:.]/g, '')}-00000000`;

/** A shard such as `1/2` that runs for five minutes from `minute`. All have one seed unless told otherwise. */
function shard(name, minute, changes = {}) {
  const [index, count] = name.split('/').map(Number);
  const times = { since: timeOf(minute), started: timeOf(minute), updated: timeOf(minute + 5) };
  return { ...TEMPLATE, id: idOf(minute), shard: { index, count }, work: 'same', ...times, ...changes };
}

const folderOf = (sessions) => ({ findings: new Map(), sessions: new Map(sessions.map((session) => [session.id, session])) });
const gapsOf = ({ gaps }) => gaps.map(({ cause, shards }) => `${cause} ${shards}`);
const WHOLE_NIGHT = [shard('1/2', 0), shard('2/2', 10)];
const UNFINISHED = { finished: false };
const COPIED = { after: idOf(0) };

// `counted` has the minutes at which the latest run's shards began.
for (const [title, sessions, counted, gaps] of [
  ['shards that run one after another are one run', WHOLE_NIGHT, [10, 0], []],
  ['a whole night does not lend its last shard', [...WHOLE_NIGHT, shard('1/2', 20)], [20], ['missing 2']],
  ['a whole night does not lend its first shard', [...WHOLE_NIGHT, shard('2/2', 20)], [20], ['missing 1']],
  ['a second night can be whole in another order', [...WHOLE_NIGHT, shard('2/2', 20), shard('1/2', 30)], [30, 20], []],
  ['a night with a gap lends nothing a day later', [shard('2/3', 0), shard('1/3', DAY)], [DAY], ['missing 2,3']],
  [
    'no shard is lent across another run',
    [shard('2/2', 0), shard('1/1', 10, { seed: 8 }), shard('1/2', 20)],
    [20],
    ['missing 2'],
  ],
  [
    'copies of one folder stay together after a night with a gap',
    [shard('2/2', 0), shard('1/2', 10, COPIED), shard('2/2', 20, COPIED)],
    [20, 10],
    [],
  ],
  [
    'copies of a folder that is never renewed do not join two nights',
    [shard('1/2', 0, { after: 'old' }), shard('2/2', 10, { after: 'old' }), shard('1/2', 20, { after: 'old' })],
    [20],
    ['missing 2'],
  ],
  [
    'shards side by side stay together after a night with a gap',
    [shard('2/2', 0), shard('1/2', 10), shard('2/2', 11)],
    [11, 10],
    [],
  ],
  [
    'taking over the news of an unfinished shard does not bring in its night',
    [shard('1/2', 0, UNFINISHED), shard('2/2', 10), shard('1/2', DAY, { since: timeOf(0) })],
    [DAY],
    ['missing 2'],
  ],
  ['a shard that began again counts once', [shard('1/2', 0), shard('2/2', 10, UNFINISHED), shard('2/2', 20)], [20, 0], []],
  [
    'a shard that is resumed days later completes its run',
    [shard('1/2', 0, { updated: timeOf(3 * DAY) }), shard('2/2', 10)],
    [0, 10],
    [],
  ],
  ['another count fills no gap', [shard('1/3', 0), shard('2/2', 10)], [10], ['missing 1']],
  ['other work fills no gap', [shard('1/2', 0), shard('2/2', 10, { plan: 'other', work: 'other' })], [10], ['missing 1']],
  ['the same work on another machine does', [shard('1/2', 0), shard('2/2', 10, { plan: 'other' })], [10, 0], []],
  [
    'two seeds side by side lack a shard each',
    [shard('1/2', 0), shard('2/2', 1, { seed: 8 })],
    [1, 0],
    ['missing 1', 'missing 2'],
  ],
  [
    'each gap has its cause',
    [shard('1/3', 0, UNFINISHED), shard('2/3', 1, { ...UNFINISHED, interrupted: true })],
    [1, 0],
    ['missing 3', 'interrupted 2', 'unfinished 1'],
  ],
]) {
  test(title, (t) => {
    const overview = overviewOf(folderOf(sessions));
    t.deepEqual(
      overview.sessions.map(({ id }) => id),
      counted.map(idOf),
    );
    t.deepEqual(gapsOf(overview), gaps);
    t.is(exitCodeOf(overview), gaps.length > 0 ? 3 : 0);
  });
}

test('shards that are merged together stay together after a night with a gap', async (t) => {
  const { folder } = workspace(t);
  for (const night of [[shard('2/2', 0)], [shard('1/2', 10), shard('2/2', 20)]])
    await Store.use(folder, (store) => mergeInto(store, [folderOf(night)]));
  t.like(overviewOf(readStore(folder)), { gaps: { length: 0 }, started: timeOf(10) });
});

test('a report fails until all of tonight’s shards are in, though last night had their seed', async (t) => {
  const { folder, json } = workspace(t, {
    'c.yaml':
      'seed: 7\nprograms: 256\nunit-programs: 128\ncorpus: []\ntargets: [{ name: t, pass: gep-swap-keep-flags, prove: false }]\nknown: [{ target: t }]',
  });
  const fuzz = (out, name, ...more) => json(['fuzz', '--config', 'c.yaml', '--out', out, '--shard', name, '-j1', ...more]);
  const report = (name) => json(['report', name, '--out', 'results']);
  for (const name of ['1/2', '2/2']) await fuzz('results', name);
  for (const copy of ['one', 'two', 'longer']) cpSync(join(folder, 'results'), join(folder, copy), { recursive: true });

  t.is((await fuzz('one', '1/2')).code, 0);
  const partial = await report('one');
  t.like(partial, { code: 3, summary: { programs: 128, complete: false, gaps: [{ cause: 'missing', shards: [2], count: 2 }] } });
  for (const page of ['report.html', 'summary.md', 'junit.xml'])
    t.regex(readFileSync(join(folder, 'results', page), 'utf8'), /Of 2 shards, number 2 is missing/);

  await fuzz('two', '2/2');
  t.like(await report('two'), { code: 0, summary: { programs: 256, complete: true } });

  await fuzz('longer', '2/2', '--programs', '300');
  t.like(await json(['report', 'one', 'longer', '--out', 'mixed']), { code: 3, summary: { gaps: [{ shards: [1] }] } });
});

test('a run that a signal cut short exits with 3 and says so, and so does its report', async (t) => {
  const { folder, json } = workspace(t, {
    'c.yaml': 'programs: 16\nunit-programs: 8\ncorpus: []\ntargets: [{ name: main, llvm: bin, passes: gvn }]',
    'bin/opt': fakeOpt('text=$(cat); if [ ${#text} -lt 40 ]; then echo "$text"; else touch begun; exec sleep 600; fi'),
  });
  const run = launch(t, process.execPath, [COMMAND, 'fuzz', '--config', 'c.yaml', '--out', 'out', '-j1'], folder);
  await until(() => existsSync(join(folder, 'begun')));
  t.is(await run.stop('SIGTERM'), 3);
  t.regex(run.output(), /The run is unfinished: a signal interrupted/);
  t.like(await json(['report', 'out']), { code: 3, summary: { complete: false, gaps: [{ cause: 'interrupted' }] } });
});

test('the command that ran a shard answers for that shard alone', (t) => {
  const overview = overviewOf(folderOf([shard('1/3', 0), shard('2/3', 1, UNFINISHED)]));
  t.deepEqual(
    [1, 2].map((index) => exitCodeOf(overview, { index, count: 3 })),
    [0, 3],
  );
});
