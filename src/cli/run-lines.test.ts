import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { workspace } from './testing.ts';

const test = await testWithLlvm();
const testOnReleases = await testWithLlvm({ versions: [16, 19, 22] });

const DOUBLE = 'define i8 @f(i8 %x) {\n  %r = add i8 %x, %x\n  ret i8 %r\n}\n';
const SIZE_OF_POINTER = `define i64 @f() {
  %end = getelementptr ptr, ptr null, i64 1
  %size = ptrtoint ptr %end to i64
  ret i64 %size
}
`;

test('check, opt, fuzz and triage name what was left out', async (t) => {
  const { json, refute, run } = workspace(t, { 'a.ll': `; RUN: opt -Sp=instcombine,dot-cfg -time-passes %s\n${DOUBLE}` });
  const leftOut = ['dot-cfg', '-time-passes'];
  t.like((await json(['check', 'a.ll', '--llvm=22'])).records, [{ verdict: 'proved', leftOut }]);
  t.regex((await refute(['check', 'a.ll', '--llvm=22'])).stdout, /proved.*left out: dot-cfg -time-passes/);
  await refute(['opt', '--llvm=22', '--log=log', '--', '-Sp=instcombine,dot-cfg', '-time-passes', 'a.ll']);
  t.like(JSON.parse((await run('cat', ['log'])).stdout), { verdict: 'proved', leftOut });
  const note = 'a.ll: left out of a RUN line: dot-cfg -time-passes';
  t.deepEqual((await json(['fuzz', 'a.ll', '--llvm=22', '--programs=5', '-j1'])).summary.notes, [note]);
  t.true((await json(['triage', 'a.ll', '--bad=22', '--time=1', '-j1'])).summary.notes.includes(note));
});

test('a RUN line that is refused keeps the run from succeeding', async (t) => {
  const text = `; RUN: opt -passes=gvn %s\n; RUN: opt -passes=${'dce,'.repeat(20_000)}dce %s\n${DOUBLE}`;
  const { code, records } = await workspace(t, { 'a.ll': text }).json(['check', 'a.ll', '--llvm=22']);
  t.is(code, 3);
  t.regex(records.find(({ verdict }) => verdict === 'unsupported').reason, /a\.ll:2: .*limit/);
});

testOnReleases('codegenprepare runs with a target, and is no crash without one', async (t, ...llvms) => {
  const { json } = workspace(t, {
    'with.ll': `; RUN: opt -codegenprepare -mtriple=x86_64 %s\n${DOUBLE}`,
    'without.ll': `; RUN: opt -codegenprepare %s\n${DOUBLE}`,
  });
  for (const { name } of llvms) {
    t.is((await json(['check', 'with.ll', '--llvm', name])).code, 0);
    const { code, records } = await json(['check', 'without.ll', '--llvm', name]);
    t.is(code, 2);
    t.regex(records[0].reason, /needs a target/);
  }
});

test('-data-layout holds for the source too', async (t) => {
  const run = '; RUN: opt -passes=instcombine -data-layout=e-p:32:32 %s\n';
  const { json } = workspace(t, {
    'own.ll': `${run}target datalayout = "e-p:64:64"\n${SIZE_OF_POINTER}`,
    'none.ll': run + SIZE_OF_POINTER,
  });
  for (const file of ['own.ll', 'none.ll']) t.like((await json(['check', file, '--llvm=22'])).summary, { changed: 1, proved: 1 });
});

test('a pass that is meant to change behaviour is not judged', async (t) => {
  const { refute } = workspace(t, { 'a.ll': DOUBLE });
  const { code, stdout } = await refute(['check', 'a.ll', '--llvm=22', '--passes=lower-invoke']);
  t.is(code, 3);
  t.regex(stdout, /meant to change/);
});

test('a misspelt processor is bad usage', async (t) => {
  const { refute } = workspace(t, { 'a.ll': DOUBLE });
  for (const words of [
    ['a.ll', '--passes=instcombine', '--mtriple=x86_64', '--mcpu=skylak'],
    ['a.ll', '--passes=instcombine', '--mtriple=riscv64', '--mcpu=skylak'],
    ['a.ll', '--passes=instcombine', '--mtriple=x86_64', '--', '-mcpu=skylak'],
    ['a.ll', '--passes=instcombine', '--mcpu=skylak'],
    ['a.ll', '--mcpu=skylak'],
  ]) {
    const { code, stdout, stderr } = await refute(['check', '--llvm=22', ...words]);
    t.is(code, 2, words.join(' '));
    t.regex(stdout + stderr, /`skylak`/);
  }
});
