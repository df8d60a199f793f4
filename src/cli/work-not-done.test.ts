// Exit code 0 means that the work was done, with every option that was given.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { COMMAND, workspace } from './testing.ts';
import { fakeOpt } from './testing-campaigns.ts';

const define = (name, body = 'ret i8 %x', linkage = '') => `define ${linkage} i8 @${name}(i8 %x) {\n  ${body}\n}\n`;
const calling = (callee) => `%r = call i8 @${callee}(i8 %x)\n  ret i8 %r`;
const PAIR = define('src') + define('tgt');

test('a function that lacks its partner is an error beside any other pair, unless it is a callee', async (t) => {
  const { json } = workspace(t, {
    'lonely.ll': PAIR + define('src2') + define('tgt_2'),
    'callee.ll': define('src_helper') + define('src', calling('src_helper')) + define('tgt'),
  });
  const { code, records } = await json(['check', 'lonely.ll', '--no-prove']);
  t.is(code, 2);
  t.like(records, [{ verdict: 'tested' }, { reason: 'there is no @tgt2 to compare it with' }, { function: 'tgt_2' }]);
  t.is((await json(['check', 'callee.ll', '--no-prove'])).code, 0);
});

test('an option that would have no effect is refused', async (t) => {
  const { refute } = workspace(t, {
    'pair.ll': PAIR,
    'a.ll': define('f'),
    'b.ll': define('f'),
    'two/a.ll': PAIR,
    'two/b.ll': PAIR,
  });
  for (const [line, option] of [
    ['check a.ll b.ll --mcpu gfx942', '--mcpu'],
    ['check pair.ll --mtriple x86_64', '--mtriple'],
    ['check two --mtriple x86_64', '--mtriple'],
    ['check pair.ll --each-pass', '--each-pass'],
    ['check pair.ll -- -O2', 'after --'],
    ['check a.ll --pass gep-merge --mcpu gfx942', '--mcpu'],
    ['check a.ll --command cat --src-fn f', '--src-fn'],
    ['check pair.ll --no-prove --smt-to 5', '--smt-to'],
    ['check pair.ll --undef-input --disable-undef-input', '--undef-input'],
    ['check a.ll --pass gep-merge --cost --inputs 5', '--inputs'],
    ['reduce a.ll --pass gep-merge -- -O2', 'after --'],
    ['fuzz --mtriple amdgcn', '--mtriple'],
    ['fuzz --pass gep-merge --shard 1/2', '--shard'],
    ['fuzz --pass gep-merge --mcpu gfx942', '--mcpu'],
    ['triage a.ll --bad gep-merge --solver z3', '--solver'],
    ['triage a.ll --bad gep-merge --passes gvn', '--passes'],
  ]) {
    const { code, stderr } = await refute(line.split(' '));
    t.is(code, 2, line);
    t.regex(stderr, new RegExp(`${option}.* would have no effect`), line);
  }
});

test('--mcpu sends a source file through llc, whatever lies beside it', async (t) => {
  const { refute } = workspace(t, { 'a.src.ll': define('f'), 'a.tgt.ll': define('f'), 'bin/opt': fakeOpt('cat') });
  t.regex((await refute(['check', 'a.src.ll', '--mcpu', 'gfx942', '--llvm', 'bin'])).stderr, /has no llc/);
});

test('triage that checks no change says so', async (t) => {
  const { refute } = workspace(t, { 'a.ll': define('f') });
  const { code, stdout } = await refute(['triage', 'a.ll', '--bad', 'gep-merge', '--good', 'gep-merge', '--time', '4', '-j1']);
  t.is(code, 3);
  t.regex(stdout, /No change was checked|--time ran out/);
});

test('a RUN line that cannot be used keeps every command from exiting with 0', async (t) => {
  const opt = fakeOpt(
    `case "$*" in *print-passes*) printf "Function passes:\\n  gvn\\n"; exit;; esac\nsed 's/add i8 %x, 0$/or i8 %x, 0/'`,
  );
  const text = `; RUN: opt -passes=gvn %s\n; RUN: opt $(cat flags) %s\n${define('f', '%r = add i8 %x, 0\n  ret i8 %r')}`;
  const { refute } = workspace(t, { 'a.ll': text, 'bin/opt': opt });
  for (const line of ['reduce --llvm bin --no-prove', 'fuzz --llvm bin --programs 1', 'triage --bad bin --time 3']) {
    const { code, stdout, stderr } = await refute([...line.split(' '), 'a.ll', '-j1']);
    t.is(code, 3, line);
    t.regex(stdout + stderr, /a RUN line was not used/, line);
  }
});

test('--func gives the pass that function, its callees and the users of internal ones', async (t) => {
  const others = Array.from({ length: 20 }, (_, index) => define(`other${index}`)).join('');
  const related = define('f', calling('shared')) + define('shared', undefined, 'internal') + define('user', calling('shared'));
  const opt = fakeOpt('case "$*" in *print-passes*) printf "Function passes:\\n  gvn\\n"; exit;; esac\ntee given.ll');
  const { folder, json } = workspace(t, { 'a.ll': others + related, 'bin/opt': opt });
  const { records } = await json(['check', 'a.ll', '--llvm', 'bin', '--passes', 'gvn', '--func', 'f']);
  t.like(records, [{ function: 'f', verdict: 'proved' }]);
  t.is(readFileSync(join(folder, 'given.ll'), 'utf8'), others.replace(/.+/g, '') + related);
});

test('a file that is not UTF-8 is refused by that cause', async (t) => {
  const { folder, refute } = workspace(t);
  writeFileSync(join(folder, 'wide.ll'), `\ufeff${PAIR}`, 'utf16le');
  writeFileSync(join(folder, 'latin.patch'), 'Subject: x\nFrom: Ren\xe9\n', 'latin1');
  t.regex((await refute(['check', 'wide.ll'])).stderr, /wide\.ll:1:1: this is not UTF-8/);
  t.regex((await refute(['triage', 'latin.patch', '--bad', 'gep-merge'])).stderr, /latin\.patch:2:10: this is not UTF-8/);
});

test('a cap on address space is named', async (t) => {
  const { run } = workspace(t, { 'pair.ll': PAIR });
  const words = ['-c', 'ulimit -v 4000000; exec "$@"', 'sh', process.execPath, COMMAND, 'check', 'pair.ll'];
  const { code, stderr } = await run('sh', words);
  t.is(code, 2);
  t.regex(stderr, /^refute: there is too little address space/);
});
