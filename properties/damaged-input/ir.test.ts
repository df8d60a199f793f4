// Whatever is done to a file, reading it gives a module or an InputError, and such a module can be printed and checked.
import { readdirSync, readFileSync } from 'node:fs';
import test from 'ava';
import fc from 'fast-check';
import { compareFunctions } from '../../src/compare/pairs.ts';
import { testComparisons } from '../../src/decide/search/examine.ts';
import { InputError } from '../../src/support/errors.ts';
import { printModule } from '../../src/llvm/syntax/print.ts';
import { sample, verified } from '../../src/llvm/testing.ts';
import { damaged } from './damage.ts';

function readOrRefuse(text) {
  try {
    return verified(text);
  } catch (error) {
    if (error instanceof InputError && error.position?.line) return undefined;
    throw error;
  }
}

test('damaged IR is refused with a position, or is read and survives printing', (t) => {
  let accepted = 0;
  fc.assert(
    fc.property(damaged([sample('constructs'), sample('typed-pointers')]), (text) => {
      const module = readOrRefuse(text);
      if (!module) return;
      accepted++;
      const printed = printModule(module);
      t.is(printModule(verified(printed)), printed);
    }),
    { seed: 1, numRuns: 2000 },
  );
  t.true(accepted > 100);
});

test('a damaged pair of the corpus is refused, or gets a verdict with no internal error', (t) => {
  const folder = new URL('../../corpus/rewrites/', import.meta.url);
  const texts = readdirSync(folder)
    .sort()
    .map((file) => readFileSync(new URL(file, folder), 'utf8').replace(/^;.*\n/gm, ''));
  const programs = fc.sample(damaged(texts), { seed: 1, numRuns: 800 }).flatMap((text) => readOrRefuse(text) ?? []);
  const comparisons = programs.map((program) => compareFunctions({ program, name: 'src' }, { program, name: 'tgt' }));
  const results = testComparisons(comparisons, { seed: 1, inputs: 10, explain: false });
  t.deepEqual(
    results.filter(({ reason }) => reason?.includes('internal error')),
    [],
  );
  t.true(results.filter(({ defined }) => defined > 0).length > 50);
});
