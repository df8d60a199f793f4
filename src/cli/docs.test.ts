// Runs the commands in the README and the docs.
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'ava';
import { findTool } from '../passes/toolchain/llvm.ts';
import { testWithLlvm } from '../passes/toolchain/testing.ts';
import { splitWords } from '../passes/toolchain/words.ts';
import { inProject, workspace } from './testing.ts';

const needingLlvm = await testWithLlvm({ versions: [22, 16] });
const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync(inProject('docs'))
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const read = (path) => readFileSync(inProject(path), 'utf8');
const blocks = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, text]) => text);

for (const page of PAGES) {
  test(`the links of ${page} lead to files`, (t) => {
    const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
    t.deepEqual(
      targets.filter((target) => !existsSync(inProject(target))),
      [],
    );
  });
}

const wordsOf = (line) =>
  splitWords(line.replace(/\s+#.*/, ''))
    .map(({ text }) => text)
    .slice(1);

function linkFolders(folder, links) {
  for (const [name, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    symlinkSync(target, join(folder, name));
  }
}

/** Elisions, times, and what changes with the generators: counts of programs and the names of findings. */
const VARYING = /^\s*\.\.\.$|\d s\b|\d (mutants|not checked)|\b[\da-f]{12}\./;
const PROJECT = { corpus: inProject('corpus'), docs: inProject('docs') };

for (const page of PAGES) {
  for (const [command, ...expected] of blocks(page, 'console').map((text) => text.trimEnd().split('\n'))) {
    (/--llvm|--mcpu|--passes/.test(command) ? needingLlvm : test)(`${page} shows what \`${command}\` prints`, async (t) => {
      const space = workspace(t);
      linkFolders(space.folder, PROJECT);
      const { stdout, stderr } = await space.refute(wordsOf(command.slice(2)));
      const printed = (stdout + stderr).split('\n');
      t.deepEqual(
        expected.filter((line) => !VARYING.test(line) && !printed.includes(line)),
        [],
      );
    });
  }
}

const FUNCTION = 'define i32 @f(i32 %x) {\n  %r = add i32 %x, 0\n  ret i32 %r\n}\n';
const MACHINE_FUNCTION = read('corpus/llc/fold_or_all_ones.mir');
const ALLOCATED_FUNCTION = `# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none %s
---
name: f
body: |
  bb.0:
    $vgpr0 = V_MOV_B32_e32 1, implicit $exec
    SI_RETURN implicit $vgpr0
...
`;

/** The files that the docs leave to the reader. */
const STAND_INS = {
  ...Object.fromEntries(['before', 'after', 'kernel', 'lib'].map((name) => [`${name}.ll`, FUNCTION])),
  'select.ll': `; RUN: opt -S -passes=instcombine < %s\n${FUNCTION}`,
  ...Object.fromEntries(
    ['before', 'after', 'test', 'log', 'llvm/test/CodeGen/AMDGPU/fold-imm-copy'].map((name) => [`${name}.mir`, MACHINE_FUNCTION]),
  ),
  'allocated.mir': ALLOCATED_FUNCTION,
  'fix.patch': read('docs/examples/xor-offset.patch'),
};

/** Those of a nightly run take a server or hours, and have their own tests. */
const isExample = (line) => line.startsWith('refute ') && !/^refute (worker|report)|--config/.test(line);

for (const page of PAGES) {
  const examples = blocks(page, 'sh')
    .flatMap((text) => text.split('\n'))
    .filter(isExample);
  if (examples.length === 0) continue;
  needingLlvm(`the commands of ${page} run`, async (t, llvm) => {
    const space = workspace(t, STAND_INS);
    const build = dirname(realpathSync(findTool(llvm, 'opt')));
    linkFolders(space.folder, { ...PROJECT, build, 'new/build': build, 'old/build': build });
    for (const example of examples) {
      const [command, ...rest] = wordsOf(example);
      const brief = { fuzz: ['--programs', '8', '--jobs', '1'], triage: ['--time', '1', '--jobs', '1'] }[command] ?? [];
      const { code, stderr } = await space.refute([command, ...brief, ...rest]);
      t.true([0, 1, 3].includes(code), `${example} ended with ${code}: ${stderr}`);
    }
  });
}
