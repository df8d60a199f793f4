// `(x op C) + y` becomes `(y + x) + C`, where op is an `or` or an `xor` that acts as an addition (LLVM D144116).
// Both revisions are sound. They differ in cost, once an addition is wider than a register.
import test from 'ava';
import fc from 'fast-check';
import { llvmPrograms, soundness } from '../src/library/index.ts';
import { countAdditions } from '../src/passes/reference/carry-chains.ts';
import { ALL_PASSED, HUNDRED_REWRITES, revision, shrunkSize, UNTIL_IT_FAILS } from './support/revisions.ts';

const chains = llvmPrograms({ themes: ['wide'] });

for (const name of ['addlike-always', 'addlike-no-carry', 'expand-wide-add']) {
  test(`${name} is sound`, async (t) => {
    t.like(await fc.check(soundness(revision(name), chains), HUNDRED_REWRITES), ALL_PASSED);
  });
}

const addsNoAdditions = (pass) =>
  fc.asyncProperty(chains, async (before) => {
    const [{ kind, after }] = await pass.run([before]);
    fc.pre(kind === 'changed');
    return countAdditions(after) <= countAdditions(before);
  });

test('reassociating at every width makes a second carry chain, which takes 2 instructions', async (t) => {
  t.is(shrunkSize(await fc.check(addsNoAdditions(revision('addlike-always')), UNTIL_IT_FAILS)), 2);
});

test('reassociating only where nothing carries costs nothing', async (t) => {
  t.like(await fc.check(addsNoAdditions(revision('addlike-no-carry')), HUNDRED_REWRITES), ALL_PASSED);
});
