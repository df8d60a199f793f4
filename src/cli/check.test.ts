import { spawn } from 'node:child_process';
import { once } from 'node:events';
import test from 'ava';
import { toolPath } from '../passes/toolchain/llvm.ts';
import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { COMMAND, workspace } from './testing.ts';

const withLlvm = await testWithLlvm({ tools: ['llvm-as', 'llvm-dis'] });

const fn = (name, body) => `define i8 @${name}(i8 %x) {\n  %r = ${body}\n  ret i8 %r\n}\n`;
const [PLAIN, NO_WRAP] = ['add i8 %x, 1', 'add nsw i8 %x, 1'];
const verdicts = ({ records }) => records.map((record) => `${record.file} ${record.function} ${record.verdict}`);

/** opt 22 negates the -128 before it extends it. */
const MISCOMPILED = `target triple = "nvptx64-nvidia-cuda"
define ptr @f(ptr %p, i8 %x) {
  %dead = add i8 %x, 1
  %i = sub nsw i8 %x, -128
  %g = getelementptr i8, ptr %p, i8 %i
  ret ptr %g
}
`;

test('a folder has pairs within files and pairs of files, and a bad file stops nothing', async (t) => {
  const { json } = workspace(t, {
    'cases/a.ll': fn('src', NO_WRAP) + fn('tgt', PLAIN) + fn('src_2', PLAIN) + fn('tgt_2', NO_WRAP),
    'cases/b.ll': 'define',
    'cases/deep/c.src.ll': `\ufeff${fn('f', NO_WRAP).replaceAll('\n', '\r\n')}`,
    'cases/deep/c.tgt.ll': fn('f', PLAIN),
  });
  const found = await json(['check', 'cases', '--no-prove']);
  t.deepEqual(verdicts(found), [
    'cases/a.ll src tested',
    'cases/a.ll src_2 incorrect',
    'cases/b.ll  error',
    'cases/deep/c.src.ll f tested',
  ]);
  t.like(found, { code: 1, summary: { programs: 4, findings: 1 } });
});

test('a counterexample is plain text in a pipe, and its command replays it', async (t) => {
  const { refute, run } = workspace(t, {
    "it's.ll": fn('"a b"', PLAIN) + fn('g', PLAIN),
    'after.ll': fn('"a b"', NO_WRAP) + fn('g', PLAIN),
  });
  const { code, stdout } = await refute(['check', "it's.ll", 'after.ll', '--no-prove']);
  t.is(code, 1);
  t.regex(stdout, /Target is more poisonous than source\n\n {2}Input\n {4}i8 %x +127\n/);
  t.false(stdout.includes('\x1b'));
  const replay = /Replay\n +refute (.*)/.exec(stdout)[1];
  t.regex(
    (await run('sh', ['-c', `"$0" "$1" ${replay}`, process.execPath, COMMAND])).stdout,
    /%x +127\n[^]*1 check in .*: 1 incorrect/,
  );
});

test("Alive2's spellings work, on standard input too", async (t) => {
  const found = await workspace(t).json(
    ['check', '-', '-src-fn=a', '-tgt-fn', 'b', '-bidirectional', '-disable-undef-input'],
    fn('a', NO_WRAP) + fn('b', PLAIN),
  );
  t.deepEqual(verdicts(found), ['<stdin> a proved', '<stdin> a incorrect']);
});

test('a single pair is tried with undef last, unless that is turned off', async (t) => {
  const { json } = workspace(t, { 'a.ll': fn('src', 'mul i8 %x, 2') + fn('tgt', 'add i8 %x, %x') });
  t.like((await json(['check', 'a.ll'])).records[0], { verdict: 'incorrect', knownClass: 'undef input' });
  t.is((await json(['check', 'a.ll', '--disable-undef-input'])).code, 0);
});

test('a pair is tried with undef among others too', async (t) => {
  const pairs = fn('src', 'mul i8 %x, 2') + fn('tgt', 'add i8 %x, %x') + fn('src2', PLAIN) + fn('tgt2', PLAIN);
  const { code, records } = await workspace(t).json(['check', '-'], pairs);
  t.is(code, 1);
  t.like(records, [{ verdict: 'incorrect', knownClass: 'undef input' }, { verdict: 'proved' }]);
});

test('what is not modelled exits with 3', async (t) => {
  const pair =
    fn('src', 'call i8 asm "", "=r"()').replace('%r = call', '%r = callbr').replace('()\n', '() to label %b []\nb:\n') +
    fn('tgt', PLAIN);
  t.like(await workspace(t).json(['check', '-'], pair), { code: 3, summary: { unsupported: 1 } });
});

test('a command is a pass, and invalid output is its fault', async (t) => {
  const { json } = workspace(t, { 'a.ll': fn('f', PLAIN) });
  t.like((await json(['check', 'a.ll', '--command', 'sed "s/add/add nsw/"'])).records[0], { verdict: 'incorrect' });
  const { code, records } = await json(['check', 'a.ll', '--command', 'sed s/%r$/%q/']);
  t.like({ code, ...records[0] }, { code: 1, fault: 'invalid output' });
});

for (const [words, message] of [
  [['chek', 'a.ll'], /Did you mean check\?/],
  [['check', 'a.ll', '--passses', 'gvn'], /unknown option --passses\. Did you mean --passes\?/],
  [['check', 'a.ll', '--pass', 'xor-bits-draf'], /Did you mean xor-bits-draft\?/],
  [['check', 'a.ll', '--inputs', 'many'], /--inputs takes a whole number/],
  [['check', 'none.ll'], /none\.ll: there is no such file/],
  [['check', 'a.ll'], /nothing to compare/],
]) {
  test(`\`${words.join(' ')}\` is explained in one line`, async (t) => {
    const { code, stdout, stderr } = await workspace(t, { 'a.ll': fn('f', PLAIN) }).refute(words);
    t.deepEqual([code, stdout, stderr.split('\n').length], [2, '', 2]);
    t.regex(stderr, message);
  });
}

test('every command has examples, and its options complete', async (t) => {
  const { refute } = workspace(t);
  const commands = Array.from(
    (await refute(['--help'])).stdout.split('Options:')[0].matchAll(/^ {2}refute (?!completion)(\w+)/gm),
    ([, name]) => name,
  );
  t.true(commands.includes('triage'));
  for (const command of commands) t.regex((await refute([command, '--help'])).stdout, /\nExamples:\n/, command);
  t.regex((await refute(['--get-yargs-completions', 'refute', 'check', 'a.ll', '--each'])).stdout, /^--each-pass/m);
});

test('a closed pipe is quiet', async (t) => {
  const child = spawn(process.execPath, [COMMAND, 'check', '-']);
  child.stdout.destroy();
  child.stdin.end(fn('src', PLAIN) + fn('tgt', NO_WRAP));
  const [errors] = await Promise.all([child.stderr.toArray(), once(child, 'close')]);
  t.deepEqual(errors, []);
});

withLlvm('--each-pass names the first wrong pass, in bitcode too', async (t, llvm) => {
  const { json, run } = workspace(t, { 'a.ll': MISCOMPILED });
  await run(toolPath(llvm, 'llvm-as'), ['a.ll']);
  const { records } = await json([
    'check',
    'a.bc',
    '--llvm',
    llvm.name,
    '-passes=dce,separate-const-offset-from-gep,instcombine',
    '--each-pass',
  ]);
  t.deepEqual(
    records.map(({ verdict, pass }) => [verdict, pass]),
    [['incorrect', 'SeparateConstOffsetFromGEPPass']],
  );
});

withLlvm('--each-pass follows the functions of a large module, and finds a fault that a later pass hides', async (t, llvm) => {
  const others = Array.from({ length: 16 }, (_, index) => fn(`g${index}`, 'add i8 %x, %x')).join('');
  const caller = 'define void @caller(ptr %p) {\n  %g = call ptr @f(ptr %p, i8 1)\n  store ptr %g, ptr %p\n  ret void\n}\n';
  const text = MISCOMPILED.replace('define', 'define internal') + others + caller;
  const passes = 'function(dce,separate-const-offset-from-gep,instcombine),cgscc(inline),globaldce';
  const { records } = await workspace(t).json(['check', '-', '--llvm', llvm.name, '--passes', passes, '--each-pass'], text);
  const recordOf = (name) => records.find((record) => record.function === name);
  t.is(records.length, 18);
  t.like(recordOf('f'), { verdict: 'incorrect', pass: 'SeparateConstOffsetFromGEPPass' });
  t.truthy(recordOf('f').counterexample);
  t.like(recordOf('g0'), { verdict: 'proved', pass: passes });
});

withLlvm('--each-pass gives the same records when workers check the steps', async (t, llvm) => {
  // Only a long history is worth workers, and long names make one that is quick to check.
  const long = `%${'v'.repeat(1000)}`;
  const chain = Array.from({ length: 70 }, (_, index) => `  ${long}${index + 1} = mul i8 ${long}${index}, %x\n`).join('');
  const others = Array.from(
    { length: 16 },
    (_, index) => `define i8 @g${index}(i8 %x) {\n  ${long}0 = add i8 %x, 0\n${chain}  ret i8 ${long}70\n}\n`,
  );
  const { json } = workspace(t, { 'a.ll': MISCOMPILED + others.join('') });
  const passes = 'function(instsimplify,separate-const-offset-from-gep)';
  const recordsWith = async (jobs) =>
    (await json(['check', 'a.ll', '--llvm', llvm.name, '--passes', passes, '--each-pass', '--no-prove', '--jobs', jobs])).records;
  const records = await recordsWith('2');
  t.like(records[0], { function: 'f', verdict: 'incorrect', pass: 'SeparateConstOffsetFromGEPPass' });
  t.true(records[0].replay.includes('--no-prove'));
  t.deepEqual(records, await recordsWith('1'));
});

withLlvm('a plain check names the step of a pipeline at which its input goes wrong', async (t, llvm) => {
  const pass = 'instnamer,separate-const-offset-from-gep,instcombine';
  const { records } = await workspace(t).json(['check', '-', '--llvm', llvm.name, '--passes', pass], MISCOMPILED);
  t.like(records, [{ verdict: 'incorrect', pass, guiltyPass: 'SeparateConstOffsetFromGEPPass' }]);
});

withLlvm('a crash goes to its function, and the others are checked', async (t, llvm) => {
  const text = `${fn('f', PLAIN)}${fn('g', 'udiv i8 %x, 0')}`;
  const found = await workspace(t).json(['check', '-', '--llvm', llvm.name, '--passes', 'lint<abort-on-error>'], text);
  t.deepEqual([found.code, ...found.records.map(({ fault, verdict }) => fault ?? verdict)], [1, 'proved', 'crash']);
});

withLlvm("the stand-in gives opt's own output, and fails only for a miscompile", async (t, llvm) => {
  const { refute, run } = workspace(t, { 'a.ll': MISCOMPILED });
  const words = ['-S', '-passes=dce'];
  const real = await run(toolPath(llvm, 'opt'), words, MISCOMPILED);
  t.like(await refute(['opt', '--llvm', llvm.name, '--no-prove', '--', ...words], MISCOMPILED), {
    code: 0,
    stdout: real.stdout,
    stderr: '',
  });
  const wrong = await refute([
    'opt',
    '--llvm',
    llvm.name,
    '--',
    'a.ll',
    '-o',
    'a.bc',
    '-passes',
    'separate-const-offset-from-gep',
  ]);
  t.is(wrong.code, 1);
  t.regex(wrong.stderr, /^incorrect +a\.ll @f/);
});

withLlvm('an internal function is blamed only on a pass that cannot know its callers', async (t, llvm) => {
  const caller = 'define ptr @g(ptr %p) {\n  %r = call ptr @f(ptr %p, i8 1)\n  ret ptr %r\n}\n';
  const { json } = workspace(t, { 'a.ll': MISCOMPILED.replace('define', 'define internal') + caller });
  const verdictUnder = async (passes) =>
    (await json(['check', 'a.ll', '--llvm', llvm.name, '--no-prove', '--passes', passes])).records[0].verdict;
  t.is(await verdictUnder('separate-const-offset-from-gep'), 'incorrect');
  t.not(await verdictUnder('ipsccp'), 'incorrect');
});
