// Whatever is done to a file, reading it gives a module or an InputError, and a module prints as text that reads back.
import test from 'ava';
import fc from 'fast-check';
import { InputError } from '../src/core/errors.ts';
import { printModule } from '../src/llvm/syntax/print.ts';
import { sample, verified } from '../src/llvm/testing.ts';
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
  fc.assert(fc.property(damaged([sample('constructs'), sample('typed-pointers')]), (text) => {
    const module = readOrRefuse(text);
    if (!module) return;
    accepted++;
    const printed = printModule(module);
    t.is(printModule(verified(printed)), printed);
  }), { seed: 1, numRuns: 2000 });
  t.true(accepted > 100);
});
