// Runs a pass on programs and judges what it made of them.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import { comparePrograms } from '../../compare/pairs.ts';
import type { Program } from '../../compare/program.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { type Pass, sawOneFunctionAtATime } from '../../passes/pass.ts';
import { checkOptionWords } from '../option-words.ts';
import { failureOf, gravityOf, type Subject } from './examination.ts';
import { executedSoundness } from './executed.ts';

export { type Examination, type Failure, failureOf, type Subject } from './examination.ts';

/** The command that checks `file` for the subject's property again. */
export function replayWords({ command = ['refute', 'check'], pass }: Subject, file: string, options: CheckOptions): string[] {
  return [...command, file, ...checkOptionWords(options), ...pass.options];
}

/** For each pair, the result of the function with the gravest verdict. */
export function testPairs(pairs: readonly { before: Program; after: Program }[], options: CheckOptions): (Result | undefined)[] {
  const groups = pairs.map(({ before, after }) => comparePrograms(before, after));
  const results = testComparisons(groups.flat(), options);
  return groups.map(({ length }) => results.splice(0, length).sort((a, b) => gravityOf(b) - gravityOf(a))[0]);
}

/** The pass's output is valid, and refines its input. */
export function soundnessOf(pass: Pass): Subject {
  if (pass.backend) return executedSoundness(pass, pass.backend);
  return {
    pass,
    async examine(programs, options) {
      const outcomes = await pass.run(programs);
      const pairs = outcomes.flatMap((outcome, index) =>
        outcome.kind === 'changed' ? { before: programs[index], after: outcome.after } : [],
      );
      const results = testPairs(pairs, { ...options, perFunction: await sawOneFunctionAtATime(pass, programs) }).values();
      return outcomes.map((outcome, index) => {
        const result = outcome.kind === 'changed' ? results.next().value : undefined;
        return { outcome, result, failure: failureOf(programs[index], outcome, result) };
      });
    },
  };
}
