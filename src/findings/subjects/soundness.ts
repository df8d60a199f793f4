// Runs a pass on programs and judges what it made of them.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import { comparePrograms } from '../../compare/pairs.ts';
import type { Program } from '../../compare/program.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { type Pass, type PassOutcome, sawOneFunctionAtATime } from '../../passes/pass.ts';
import { checkOptionWords } from '../option-words.ts';
import type { FaultKind, KnownClass } from '../finding.ts';

export interface Failure {
  readonly before: Program;
  readonly after?: Program;
  /** What the pass wrote, if that is no valid program. */
  readonly output?: string;
  readonly kind: FaultKind;
  readonly reason: string;
  readonly detail?: string;
  readonly counterexample?: Result['counterexample'];
  readonly knownClass?: KnownClass;
}

export interface Examination {
  readonly outcome: PassOutcome;
  /** For a changed program: of its functions, the one with the gravest verdict. */
  readonly result?: Result;
  readonly failure?: Failure;
}

/** A pass together with the property that it should have. */
export interface Subject {
  readonly pass: Pass;
  /** The words of the command that checks a file for this property, up to the file's name. By default `refute check`. */
  readonly command?: readonly string[];
  /** One examination for each program, in order. */
  examine(programs: readonly Program[], options: CheckOptions): Promise<Examination[]>;
}

/** The command that checks `file` for the subject's property again. */
export function replayWords({ command = ['refute', 'check'], pass }: Subject, file: string, options: CheckOptions): string[] {
  return [...command, file, ...checkOptionWords(options), ...pass.options];
}

const KINDS = { crashed: 'crash', hung: 'hang', invalid: 'invalid output' } as const;
const GRAVITY: readonly Result['verdict'][] = ['proved', 'tested', 'inconclusive', 'unsupported', 'error', 'incorrect'];

/** For each pair, the result of the function with the gravest verdict. */
export function testPairs(pairs: readonly { before: Program; after: Program }[], options: CheckOptions): (Result | undefined)[] {
  const groups = pairs.map(({ before, after }) => comparePrograms(before, after));
  const results = testComparisons(groups.flat(), options);
  const gravity = ({ verdict, knownClass }: Result): number => GRAVITY.indexOf(verdict) * 2 + Number(knownClass === undefined);
  return groups.map(({ length }) => results.splice(0, length).sort((a, b) => gravity(b) - gravity(a))[0]);
}

export function failureOf(before: Program, outcome: PassOutcome, result: Result | undefined): Failure | undefined {
  if (outcome.kind === 'unchanged' || outcome.kind === 'rejected') return undefined;
  if (outcome.kind !== 'changed') {
    const [reason, ...rest] = outcome.message.trim().split('\n');
    return { before, kind: KINDS[outcome.kind], reason, detail: rest.join('\n') || undefined, output: outcome.output };
  }
  if (result?.verdict !== 'incorrect') return undefined;
  const { reason, detail, counterexample, knownClass } = result;
  return { before, after: outcome.after, kind: 'miscompile', reason: reason!, detail, counterexample, knownClass };
}

/** The pass's output is valid, and refines its input. */
export function soundnessOf(pass: Pass): Subject {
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
