// What `refute check` says about one function.
import type { Result, Verdict } from '../../compare/comparison.ts';
import { TIME_RAN_OUT } from '../../support/deadline.ts';
import type { FaultKind } from '../../findings/finding.ts';
import type { TypeResult } from './all-types/type-result.ts';
import type { CheckedSuggestion } from './suggest/suggestion.ts';

export interface CheckRecord extends Result {
  /** The source side's path. */
  readonly file: string;
  /** From `refute cc`: where the compiler ran, to which `file` and `replay` are relative. */
  readonly directory?: string;
  /** The target's name, if it is another. */
  readonly target?: string;
  /** What made the target. With `--each-pass`, the first pass that was wrong. */
  readonly pass?: string;
  /** For code that was run, what shows that the fault is in that pass. */
  readonly blame?: string;
  /** Without `--each-pass`, the step of a pipeline at which the failing input goes wrong. */
  readonly guiltyPass?: string;
  /** The options and passes of a `RUN:` line that did not reach the tool. */
  readonly leftOut?: readonly string[];
  /** With `--bidirectional`, the second check, in which the target is the source. */
  readonly reversed?: boolean;
  readonly unchanged?: boolean;
  /** With `--each-pass`, it is about one stage, and a record on the whole pipeline follows. */
  readonly isStage?: boolean;
  /** The fault is of a known class and a pass of LLVM made it, so it does not fail the run. */
  readonly tolerated?: boolean;
  /** With the verdict `error`, how the pass failed. */
  readonly fault?: FaultKind;
  /** The function on each side of a pass that was wrong. */
  readonly before?: string;
  readonly after?: string;
  /** Of `after`, where llc made that machine code from IR. */
  readonly assembly?: string;
  /** The words of the command that shows a fault again. */
  readonly replay?: readonly string[];
  /** With `--all-types`, the other types that were tried. */
  readonly types?: readonly TypeResult[];
  /** With `--all-types`, the type that the fault is at, if the code is right as it was given. */
  readonly failsAt?: string;
  readonly suggestions?: readonly CheckedSuggestion[];
  /** `--time` ended the search for types or suggestions, so there may be more. */
  readonly outOfTime?: boolean;
}

export const FAULTS = { crashed: 'crash', hung: 'hang', invalid: 'invalid output' } as const;
export const FAULT_REASONS = {
  crashed: 'The pass crashed',
  hung: 'The pass did not finish',
  invalid: 'The pass wrote invalid code',
};

export function isFault(record: CheckRecord): boolean {
  return (record.verdict === 'incorrect' && !record.tolerated) || record.fault !== undefined;
}

export const isRight = ({ verdict }: Pick<Result, 'verdict'>): boolean => verdict === 'tested' || verdict === 'proved';

/** A record for something on which no input ran. */
export function withoutInputs(file: string, name: string, verdict: Verdict, reason: string): CheckRecord {
  return { file, function: name, verdict, reason, inputs: 0, defined: 0, undecided: 0 };
}

export function outOfTime(file: string, name: string): CheckRecord {
  return withoutInputs(file, name, 'inconclusive', TIME_RAN_OUT);
}

/** Worst first. */
export const VERDICTS: readonly Verdict[] = ['incorrect', 'error', 'unsupported', 'inconclusive', 'tested', 'proved'];

export class Tally {
  readonly verdicts = Object.fromEntries(VERDICTS.map((verdict) => [verdict, 0])) as Record<Verdict, number>;
  /** How many of the `incorrect` are tolerated, by their class. */
  readonly tolerated = new Map<Result['knownClass'], number>();
  programs = 0;
  changed = 0;
  findings = 0;

  add(record: CheckRecord): void {
    this.verdicts[record.verdict]++;
    this.programs++;
    if (!record.unchanged) this.changed++;
    if (isFault(record)) this.findings++;
    if (record.tolerated) this.tolerated.set(record.knownClass, (this.tolerated.get(record.knownClass) ?? 0) + 1);
  }

  get toleratedCount(): number {
    return [...this.tolerated.values()].reduce((sum, count) => sum + count, 0);
  }

  get exitCode(): number {
    const { error, unsupported, inconclusive } = this.verdicts;
    if (this.findings > 0) return 1;
    if (error > 0) return 2;
    return unsupported + inconclusive > 0 ? 3 : 0;
  }
}
