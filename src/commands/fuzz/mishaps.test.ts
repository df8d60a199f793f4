import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { COMMAND, workspace } from '../../cli/testing.ts';
import { readStore } from '../../findings/store/store.ts';
import { fakeOpt, FORMAT_1, isRunning, launch, SMALL_CAMPAIGN, until } from '../../cli/testing-campaigns.ts';

const CAMPAIGN = ['fuzz', '--config', 'c.yaml', '--out', 'out', '-j1'];
const WITH_OPT = 'programs: 8\ncorpus: []\ntargets: [{ name: main, llvm: bin, passes: gvn }]\n';
/** It passes the empty function, and hangs on the fuzzer's programs. */
const HANGS = fakeOpt('text=$(cat); if [ ${#text} -lt 40 ]; then echo "$text"; else echo $$ > opt.pid; exec sleep 600; fi');

/** A workspace whose store has findings, which must all be there afterwards. */
function withHistory(t, files) {
  const space = workspace(t, files);
  const out = join(space.folder, 'out');
  cpSync(FORMAT_1, out, { recursive: true });
  function keepsFindings() {
    const { findings } = readStore(out);
    for (const [id, finding] of readStore(FORMAT_1).findings) t.deepEqual(findings.get(id), finding);
  }
  return { ...space, out, keepsFindings };
}

test('a second run on the folder is refused, and Ctrl-C leaves a report and no child', async (t) => {
  const { folder, out, refute, keepsFindings } = withHistory(t, { 'c.yaml': WITH_OPT, 'bin/opt': HANGS });
  const first = launch(t, process.execPath, [COMMAND, ...CAMPAIGN], folder);
  await until(() => existsSync(join(folder, 'opt.pid')));
  const second = await refute(CAMPAIGN);
  t.is(second.code, 2);
  t.regex(second.stderr, /^refute: out: another run is using this folder \(process \d+\)/);
  await first.stop('SIGINT');
  t.regex(readFileSync(join(out, 'report.html'), 'utf8'), /The run is unfinished/);
  t.false(await isRunning(join(folder, 'opt.pid')));
  keepsFindings();
});

test('a unit that hangs is left out, and said to be', async (t) => {
  const { refute, keepsFindings } = withHistory(t, { 'c.yaml': `${WITH_OPT}unit-time: 1`, 'bin/opt': HANGS });
  const { code, stderr } = await refute(CAMPAIGN);
  t.is(code, 2);
  t.regex(stderr, /main: a unit did not finish in 1 s/);
  keepsFindings();
});

test('an opt that is missing, or fails on everything, stops the run before it begins', async (t) => {
  for (const [files, message] of [
    [{ 'bin/other': '' }, /^refute: c\.yaml:3:11: target main: there is no opt or llc in /],
    [{ 'bin/opt': fakeOpt('kill -SEGV $$') }, /target main: the tool fails even on an empty function/],
  ]) {
    const { code, stderr } = await workspace(t, { 'c.yaml': WITH_OPT, ...files }).refute(CAMPAIGN);
    t.is(code, 2);
    t.regex(stderr, message);
  }
});

test('an opt that vanishes in the middle costs its target, and makes no finding', async (t) => {
  const vanishes = fakeOpt('text=$(cat); if [ ${#text} -lt 40 ]; then echo "$text"; else rm "$0"; kill -BUS $$; fi');
  const { out, refute, keepsFindings } = withHistory(t, { 'c.yaml': WITH_OPT, 'bin/opt': vanishes });
  const { code, stderr } = await refute(CAMPAIGN);
  t.is(code, 2);
  t.regex(stderr, /main: LLVM .* has no opt.* The target is given up/);
  t.is(readStore(out).findings.size, readStore(FORMAT_1).findings.size);
  keepsFindings();
});

test('a worker that runs out of memory is replaced, until its pass is given up', async (t) => {
  const config = 'memory: 4\nunit-programs: 100000\ncorpus: []\ntargets: [{ name: large, pass: gep-merge }]';
  const { refute, keepsFindings } = withHistory(t, { 'c.yaml': config });
  const { code, stderr } = await refute(CAMPAIGN);
  t.is(code, 2);
  t.regex(stderr, /ran out of its 4 MB of memory.* A unit of gep-merge is left out\n.*\. gep-merge is left out/);
  keepsFindings();
});

test('a write that fails halfway leaves every file whole', async (t) => {
  const { out, run, keepsFindings } = withHistory(t, { 'c.yaml': SMALL_CAMPAIGN });
  // The limit is two blocks: enough for a new session, and too little for a finding.
  const { code, stderr } = await run('sh', ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, COMMAND, ...CAMPAIGN]);
  t.is(code, 2);
  t.regex(stderr, /cannot write: the limit on file size is reached\. What was stored is intact/);
  t.deepEqual(
    readdirSync(out, { recursive: true }).filter((name) => name.endsWith('.unfinished')),
    [],
  );
  keepsFindings();
});
