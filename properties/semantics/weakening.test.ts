// To drop a promise is always right, whichever others stay. So two rules that contradict each other show as a false alarm.
import test from 'ava';
import fc from 'fast-check';
import { testPairs } from '../../src/findings/subjects/soundness.ts';
import { llvmPrograms, printProgram } from '../../src/library/index.ts';
import { weakened } from '../support/weaken.ts';

const SAMPLE = { seed: 1, numRuns: 500 };

test('a module is refined by a copy with fewer attributes and less metadata', (t) => {
  const programs = fc.sample(llvmPrograms({ name: 'cgscc(inline)', llvmVersion: 22 }), SAMPLE);
  const pairs = programs.map((before, index) => ({ before, after: weakened(before, index) }));
  const results = testPairs(pairs, { inputs: 256, prove: false });
  for (const [index, { before, after }] of pairs.entries())
    t.false(['incorrect', 'error'].includes(results[index].verdict), `${printProgram(before)}\n${printProgram(after)}`);
  t.true(results.filter(({ defined }) => defined > 0).length > programs.length / 2);
});
