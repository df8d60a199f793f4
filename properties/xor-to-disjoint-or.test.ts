// Of several `A ^ C` that feed GEPs, one stays and the others become an `or disjoint` of it (LLVM PR 135788).
import test from 'ava';
import fc from 'fast-check';
import { llvmPrograms, soundness } from '../src/library/index.ts';
import { ALL_PASSED, HUNDRED_REWRITES, revision, shrunkSize, UNTIL_IT_FAILS } from './support/revisions.ts';

const chains = llvmPrograms({ themes: ['siblings'] });

test('the draft sets a bit that its base already has, which takes 4 instructions', async (t) => {
  const run = await fc.check(soundness(revision('xor-or-draft'), chains), UNTIL_IT_FAILS);
  t.regex(run.errorInstance.message, /^miscompile/);
  t.is(shrunkSize(run), 4);
});

test('the merged revision puts an xor between two phis, which takes 6 instructions', async (t) => {
  const run = await fc.check(soundness(revision('xor-or-merged'), chains), UNTIL_IT_FAILS);
  t.regex(run.errorInstance.message, /^invalid output.*not at the top of its block/);
  t.is(shrunkSize(run), 6);
});

test('with that xor after the last phi, the rewrite is sound', async (t) => {
  t.like(await fc.check(soundness(revision('xor-or-safe'), chains), HUNDRED_REWRITES), ALL_PASSED);
});
