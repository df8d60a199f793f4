// Faults that go when a flag, an attribute or metadata is taken from the output. They are kept apart from those that do not, since
// a wrong value mostly has the smaller program, and would otherwise hide them.
import type { CheckOptions } from '../../compare/comparison.ts';
import type { ProgramSpace, Repair } from '../../generate/space.ts';
import { Reason } from '../../model/outcomes.ts';
import { type Failure, testPairs } from '../subjects/soundness.ts';
import type { Step } from './step.ts';

/** Of the unit's smallest failures. */
const MOST_BLAMED = 24;

/** The first of the output's promises without which the output would be right. */
export function mendingRepair(space: ProgramSpace, { before, after }: Step, options: CheckOptions): Repair | undefined {
  const repairs = space.repairs?.(before, after) ?? [];
  const pairs = repairs.map(({ program }) => ({ before, after: program }));
  return repairs[testPairs(pairs, options).findIndex((result) => result?.verdict === 'tested')];
}

/** Each with its `promise`, if one is to blame. The smallest come first. */
export function withPromises(space: ProgramSpace, failures: readonly Failure[], options: CheckOptions): Failure[] {
  const mayBeBroken = ({ kind, knownClass, reason, after }: Failure): boolean =>
    kind === 'miscompile' && knownClass === undefined && reason !== Reason.value && after?.language === space.language;
  const tried = new Set(failures.filter(mayBeBroken).slice(0, MOST_BLAMED));
  return failures.map((failure) => {
    const repair = tried.has(failure) && mendingRepair(space, { before: failure.before, after: failure.after! }, options);
    return repair ? { ...failure, promise: repair.promise } : failure;
  });
}

/** An operation on literals alone takes a pass down other paths, where another fault may wait. */
export function gainsConstantOperation(space: ProgramSpace, parent: Failure, child: Failure): boolean {
  const [before, after] = [parent, child].map((failure) => space.constantOperations?.(failure.before) ?? 0);
  return after > before;
}
