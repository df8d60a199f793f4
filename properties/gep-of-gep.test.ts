// Two GEPs in a row become one, or in a loop change places so that the invariant one is first (InstCombine's visitGEPOfGEP).
import test from 'ava';
import fc from 'fast-check';
import { llvmPrograms, soundness } from '../src/library/index.ts';
import { ALL_PASSED, HUNDRED_REWRITES, revision, shrunkSize, UNTIL_IT_FAILS } from './support/revisions.ts';

const chains = llvmPrograms({ themes: ['addresses'] });
const loops = llvmPrograms({ themes: ['strides'] });

test('merging is sound', async (t) => {
  t.like(await fc.check(soundness(revision('gep-merge'), chains), HUNDRED_REWRITES), ALL_PASSED);
});

test('a swap that keeps inbounds can step outside the object, which takes 3 instructions', async (t) => {
  const run = await fc.check(soundness(revision('gep-swap-keep-flags'), loops), UNTIL_IT_FAILS);
  t.regex(run.errorInstance.message, /^miscompile/);
  t.is(shrunkSize(run), 3);
});

test('a swap that keeps inbounds only for non-negative indices is sound', async (t) => {
  t.like(await fc.check(soundness(revision('gep-swap-nonneg'), loops), HUNDRED_REWRITES), ALL_PASSED);
});
