import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'ava';
import { toolPath } from '../passes/toolchain/llvm.ts';
import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { splitWords } from '../passes/toolchain/words.ts';
import { inProject, workspace } from './testing.ts';

const [withLlvm, withReleases] = await Promise.all([
  testWithLlvm({ tools: ['FileCheck'] }),
  testWithLlvm({ versions: [21, 20, 22] }),
]);

const XOR_PATCH = inProject('docs/examples/xor-offset.patch');
const SUBTRACT = 'define i8 @f(i8 %x) {\n  %r = sub i8 %x, 1\n  ret i8 %r\n}\n';

/** Whether the test's RUN line passes with this tool in place of the one that it names. */
async function passesLit({ folder, run }, path, tool, llvm) {
  const text = readFileSync(join(folder, path), 'utf8');
  const words = splitWords(/RUN: \w+ (.*) < %s \| FileCheck --match-full-lines %s/.exec(text)[1]).map((word) => word.text);
  const { stdout } = await run(tool, words, text);
  return (await run(toolPath(llvm, 'FileCheck'), ['--match-full-lines', path], stdout)).code === 0;
}

test('a patch with passing tests leads to three instructions, with no LLVM', async (t) => {
  const { json, folder } = workspace(t);
  const { code, records, summary } = await json([
    'triage',
    XOR_PATCH,
    '--bad',
    'xor-bits-draft',
    '--good',
    'xor-bits-safe',
    '-j1',
  ]);
  t.deepEqual([code, records.map(({ instructions }) => instructions)], [1, [3]]);
  t.true(summary.trials[0].statistics.programs > 0, 'the tests pass as they are');
  const { pair, report } = records[0].files;
  t.like((await json(['check', pair])).records[0], { verdict: 'incorrect', reason: records[0].reason });
  t.true(readFileSync(join(folder, report), 'utf8').includes(records[0].before));
});

test('a fault that the good build shares is not blamed, and the summary says what was tried', async (t) => {
  const { json, folder } = workspace(t);
  const { code, summary } = await json([
    'triage',
    XOR_PATCH,
    '--bad',
    'xor-bits-draft',
    '--good',
    'xor-bits-draft',
    '-j1',
    '--time',
    '3',
  ]);
  t.like({ code, ...summary.trials[0] }, { code: 3, seeds: 2, differing: 0 });
  t.deepEqual(readdirSync(folder), []);
});

withReleases('a patch with a passing MIR test leads to the fault that 21 has and 20 has not', async (t, bad, good, newest) => {
  const space = workspace(t);
  const {
    records: [finding],
  } = await space.json(['triage', inProject('docs/examples/reg-sequence.patch'), '--bad', '21', '--good', '20', '-j1']);
  t.regex(finding.before, /-1[^]*REG_SEQUENCE[^]*V_OR_B32/);
  t.true(await passesLit(space, finding.files.test, toolPath(good, 'llc'), newest));
  t.false(await passesLit(space, finding.files.test, toolPath(bad, 'llc'), newest));
});

withLlvm('the regression test passes on the good build and fails on the bad one', async (t, llvm) => {
  const space = workspace(t, {
    'a.ll': `; RUN: opt -S -dce -instcombine %s\n${SUBTRACT}`,
    'bad/bin/opt': `#!/bin/sh\n'${toolPath(llvm, 'opt')}' "$@" | sed 's/add \\(i[0-9]* %[^ ]*, -1\\)$/add nsw \\1/'\n`,
  });
  const {
    records: [finding],
  } = await space.json(['triage', 'a.ll', '--bad', 'bad', '--good', llvm.name]);
  t.like(finding, { pass: 'instcombine', instructions: 1 });
  t.true(await passesLit(space, finding.files.test, toolPath(llvm, 'opt'), llvm));
  t.false(await passesLit(space, finding.files.test, join(space.folder, 'bad/bin/opt'), llvm));
});

withLlvm('RUN lines run nothing else and write nothing, and the paths of a patch name no file', async (t, llvm) => {
  const { folder, json } = workspace(t);
  const mark = join(folder, 'mark');
  const commands = [
    `opt -passes=dce %s $(touch ${mark})`,
    `opt -passes=sroa %s; touch ${mark}`,
    `opt -passes=gvn %s > ${mark}`,
    `opt -passes=dse %s -o ${mark}`,
    `opt -passes=sccp -load-pass-plugin=${mark}.so %s`,
    `opt -passes=adce,dot-cfg -stats -info-output-file=mark %s`,
  ];
  const lines = [...commands.map((command) => `; RUN: ${command}`), ...SUBTRACT.trimEnd().split('\n')];
  const patch = `--- /dev/null\n+++ b/../mark.ll\n@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`;
  const { summary } = await json(['triage', '-', '--bad', llvm.name, '--time', '5', '--out', 'work'], patch);
  t.deepEqual(
    summary.trials.map(({ spec }) => [spec.passes, ...spec.toolOptions]),
    [['sroa'], ['gvn'], ['dse'], ['sccp'], ['adce']],
  );
  t.deepEqual(readdirSync(folder), []);
});

withLlvm('reduce keeps one function of a module, and one pass of a pipeline', async (t, llvm) => {
  const module = `target triple = "nvptx64-nvidia-cuda"
@table = global [2 x i8] [i8 1, i8 2]
define i8 @helper(i8 %x) noinline {\n  %r = load i8, ptr @table\n  ret i8 %r\n}
define ptr @wrong(ptr noundef %p, i8 %x, i1 %c) nounwind {
  %y = call i8 @helper(i8 %x)
  br i1 %c, label %then, label %else
then:
  %i = sub nsw i8 %y, -128
  %g = getelementptr i8, ptr %p, i8 %i
  ret ptr %g
else:
  ret ptr %p
}
${SUBTRACT}`;
  const { records } = await workspace(t).json(
    ['reduce', '-', '--llvm', llvm.name, '--passes', 'sroa,dce,separate-const-offset-from-gep,gvn'],
    module,
  );
  t.deepEqual(
    records.map(({ pass, instructions }) => [pass, instructions]),
    [['separate-const-offset-from-gep', 2]],
  );
  t.notRegex(records[0].before, /table|helper|nounwind|noundef|br /);
});
