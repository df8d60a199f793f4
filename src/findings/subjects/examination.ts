// What a pass made of a program, and whether that was right.
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import type { Program } from '../../compare/program.ts';
import type { Pass, PassOutcome } from '../../passes/pass.ts';
import type { FaultKind, KnownClass } from '../finding.ts';

export interface Failure {
  readonly before: Program;
  readonly after?: Program;
  /** What the pass wrote, if that is no valid program. For code that was run, its assembly. */
  readonly output?: string;
  /** For code that was run: the function that was wrong, and where it ran. */
  readonly function?: string;
  readonly ranOn?: string;
  /** The step that is to blame, where that is known already. */
  readonly pass?: string;
  readonly kind: FaultKind;
  readonly reason: string;
  readonly detail?: string;
  readonly counterexample?: Result['counterexample'];
  readonly knownClass?: KnownClass;
  /** Without this flag, attribute or metadata the output would be right, or would have been before shrinking. */
  readonly promise?: string;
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

const KINDS = { crashed: 'crash', hung: 'hang', invalid: 'invalid output' } as const;
const GRAVITY: readonly Result['verdict'][] = ['proved', 'tested', 'inconclusive', 'unsupported', 'error', 'incorrect'];

export const gravityOf = ({ verdict, knownClass }: Result): number =>
  GRAVITY.indexOf(verdict) * 2 + Number(knownClass === undefined);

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
