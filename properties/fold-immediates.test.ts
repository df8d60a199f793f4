// AMDGPU's SIFoldOperands puts an immediate in place of the register that holds it, and simplifies (LLVM PR 141862).
import test from 'ava';
import fc from 'fast-check';
import { mirPrograms, soundness } from '../src/library/index.ts';
import { ALL_PASSED, HUNDRED_REWRITES, revision, shrunkSize, UNTIL_IT_FAILS } from './support/revisions.ts';

const chains = mirPrograms({ themes: ['logic'], gpu: 'gfx900' });
const halves = mirPrograms({ themes: ['halves'], gpu: 'gfx900' });

for (const name of ['fold-imm-ignore-scc', 'fold-imm-direct', 'fold-imm-refold']) {
  test(`${name} turns x | -1 into x, which takes 2 instructions`, async (t) => {
    const run = await fc.check(soundness(revision(name), chains), UNTIL_IT_FAILS);
    t.regex(run.errorInstance.message, /^miscompile/);
    t.regex(fc.stringify(run.counterexample), /_OR_B32/);
    t.is(shrunkSize(run), 2);
  });
}

test('with -1 for x | -1, folding is sound', async (t) => {
  t.like(await fc.check(soundness(revision('fold-imm-fixed'), chains), HUNDRED_REWRITES), ALL_PASSED);
});

test('dropping a mask of bits that the opcode has cleared is sound', async (t) => {
  t.like(await fc.check(soundness(revision('fold-zero-high-bits'), halves), HUNDRED_REWRITES), ALL_PASSED);
});
