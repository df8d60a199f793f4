// A constant moves out of a GEP's index into a second GEP. In `X ^ C`, that is the bits of C that X is known to lack
// (LLVM PRs 150438 and 195830).
import test from 'ava';
import fc from 'fast-check';
import { llvmPrograms, soundness } from '../src/library/index.ts';
import { ALL_PASSED, HUNDRED_REWRITES, revision, shrunkSize, UNTIL_IT_FAILS } from './support/revisions.ts';

const chains = llvmPrograms({ themes: ['indices'] });

for (const [name, fault, size] of [
  ['xor-bits-draft', 'takes a constant from below the xor', 3],
  ['xor-bits-merged', 'counts the offset twice', 2],
  ['xor-bits-reland', 'moves a zext nneg onto a negative value', 4],
]) {
  test(`${name} ${fault}, which takes ${size} instructions`, async (t) => {
    // Shrinking is greedy, and can end at a chain with a spare cast. So this takes the best of three runs.
    const sizes = [];
    for (const seed of [1, 2, 3]) {
      const run = await fc.check(soundness(revision(name), chains), { ...UNTIL_IT_FAILS, seed });
      t.regex(run.errorInstance.message, /^miscompile/);
      sizes.push(shrunkSize(run));
    }
    t.is(Math.min(...sizes), size);
  });
}

for (const name of ['split-gep-safe', 'xor-bits-safe']) {
  test(`${name} is sound`, async (t) => {
    t.like(await fc.check(soundness(revision(name), chains), HUNDRED_REWRITES), ALL_PASSED);
  });
}
