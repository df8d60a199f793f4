// To drop a promise is always right, whichever others stay. So two rules that contradict each other show as a false alarm.
import test from 'ava';
import fc from 'fast-check';
import { comparePrograms } from '../../src/compare/pairs.ts';
import { Judge } from '../../src/decide/confirm/judge.ts';
import { testPairs } from '../../src/findings/subjects/soundness.ts';
import { llvmPrograms, printProgram } from '../../src/library/index.ts';
import { oddInputs } from '../support/odd-inputs.ts';
import { weakened } from '../support/weaken.ts';

const programs = fc.sample(llvmPrograms({ name: 'cgscc(inline)', llvmVersion: 22 }), { seed: 1, numRuns: 300 });
const pairs = programs.map((before, index) => ({ before, after: weakened(before, index) }));

test('a module is refined by a copy with fewer attributes and less metadata', (t) => {
  const results = testPairs(pairs, { inputs: 256, prove: false });
  for (const [index, { before, after }] of pairs.entries())
    t.false(['incorrect', 'error'].includes(results[index].verdict), `${printProgram(before)}\n${printProgram(after)}`);
  t.true(results.filter(({ defined }) => defined > 0).length > programs.length / 2);
});

test('so it is on the inputs that only a solver would give', (t) => {
  let defined = 0;
  for (const { before, after } of pairs.slice(0, 80)) {
    for (const comparison of comparePrograms(before, after)) {
      const judge = new Judge(comparison, {});
      const judgements = oddInputs(judge, 2).map((input) => judge.judge(input));
      t.false(
        judgements.some(({ kind }) => kind === 'confirmed'),
        `${printProgram(before)}\n${printProgram(after)}`,
      );
      defined += judgements.filter((judgement) => judgement.defined).length;
    }
  }
  t.true(defined > 1000);
});
