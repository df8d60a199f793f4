import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { FORMAT_1 } from '../../cli/testing-campaigns.ts';
import { workspace } from '../../cli/testing.ts';
import { combine } from './history.ts';
import { mergeInto } from './merge.ts';
import { exitCodeOf, overviewOf, toleranceOf } from './overview.ts';
import { readStore, Store } from './store.ts';

const [NEW, KNOWN] = ['1c0c3ab6c3df', '93cf98b4a9b8'];
const idsOf = ({ findings }) =>
  Object.fromEntries(
    Object.entries(findings).map(([status, entries]) => [status, entries.map(({ finding }) => finding.id).sort()]),
  );

function copy(t) {
  const { folder } = workspace(t);
  cpSync(FORMAT_1, folder, { recursive: true });
  return folder;
}

test('a folder of format 1 means what it meant', (t) => {
  const overview = overviewOf(readStore(FORMAT_1));
  t.deepEqual(idsOf(overview), { new: [NEW], known: [KNOWN], fixed: ['501680f7c47c', 'ddd7cbdf1163'] });
  t.like(overview, {
    gaps: [],
    coverage: { programs: 384, checked: 144 },
    corpus: { passed: 2 },
    history: [{ open: 3 }, { open: 2 }],
  });
  t.is(exitCodeOf(overview), 1);
});

test('writing a folder of format 1 again changes no record', async (t) => {
  const { folder } = workspace(t);
  const old = readStore(FORMAT_1);
  await Store.use(folder, (store) => mergeInto(store, [old]));
  for (const path of [
    ...[...old.findings.keys()].map((id) => `findings/${id}`),
    ...[...old.sessions.keys()].map((id) => `runs/${id}`),
  ]) {
    const [written, kept] = [folder, FORMAT_1].map((root) => JSON.parse(readFileSync(join(root, `${path}.json`), 'utf8')));
    t.deepEqual(written, kept);
  }
});

const edit = (change) => (folder) => {
  const path = join(folder, 'findings', `${NEW}.json`);
  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), ...change }));
};

for (const [damage, message] of [
  [(folder) => writeFileSync(join(folder, 'store.json'), '{"format":2}'), /has format 2, and this refute reads up to format 1/],
  [(folder) => rmSync(join(folder, 'store.json')), /it has no store\.json/],
  [(folder) => writeFileSync(join(folder, 'findings', `${NEW}.json`), '{"id":'), /1c0c3ab6c3df\.json: this is not JSON/],
  [(folder) => renameSync(join(folder, 'findings', `${NEW}.json`), join(folder, 'findings', 'a.json')), /should be named/],
  [edit({ before: undefined }), /before: is missing/],
  [edit({ id: '../../escape' }), /json: id: /],
  [edit({ language: '/../escape' }), /json: language: /],
  [edit({ target: 'another' }), /id: is not the hash/],
]) {
  test(`reading refuses a folder with ${message.source}`, (t) => {
    const folder = copy(t);
    damage(folder);
    t.throws(() => readStore(folder), { name: 'InputError', message });
  });
}

test('opening mends an input that a killed run did not write, and accepts fields from a later release', async (t) => {
  const folder = copy(t);
  edit({ addedLater: true })(folder);
  const input = `findings/${NEW}.mir`;
  writeFileSync(join(folder, input), 'an earlier example');
  await Store.use(folder, () => {});
  t.is(readFileSync(join(folder, input), 'utf8'), readFileSync(join(FORMAT_1, input), 'utf8'));
});

test('of two shards, the one that saw a fault wins over the one whose example was fixed', (t) => {
  const finding = readStore(FORMAT_1).findings.get(KNOWN);
  const day = (number) => `2030-01-0${number}T00:00:00.000Z`;
  const fixed = { ...finding, fixed: day(4) };
  const seen = { ...finding, instructions: 99, firstSeen: day(3), lastSeen: day(3) };
  const expected = { ...seen, firstSeen: finding.firstSeen, returned: undefined };
  t.deepEqual([combine(fixed, seen, day(2)), combine(seen, fixed, day(2))], [expected, expected]);
  t.is(combine({ ...finding, fixed: day(1) }, seen, day(2)).returned, day(3));
  t.is(combine(finding, fixed, day(2)).fixed, day(4));
});

test('an entry tolerates the findings that match all of its keys', (t) => {
  const store = readStore(FORMAT_1);
  const tolerates = (entry) => toleranceOf(store.findings.get(NEW), [entry]) !== undefined;
  t.true([{ id: NEW }, { signature: '*invalid*exec*', target: 'machine' }, { pass: 'si-*' }].every(tolerates));
  t.false([{ id: NEW, target: 'other' }, { class: '*' }, { pass: 'si' }, { target: 'mach*chine' }].some(tolerates));
  const sessions = new Map([...store.sessions].map(([id, session]) => [id, { ...session, tolerated: [{ id: NEW }] }]));
  t.is(exitCodeOf(overviewOf({ ...store, sessions })), 0);
});
