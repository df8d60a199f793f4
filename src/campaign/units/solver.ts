// The solver's part in a long run. It is counted in the solver's own units of work, so that a unit stays reproducible.
import type { CheckOptions } from '../../compare/comparison.ts';
import { comparePrograms } from '../../compare/pairs.ts';
import type { Program } from '../../compare/program.ts';
import { hasUnflippedComparison } from '../../decide/prove/unflipped.ts';
import { prove } from '../../decide/prove/prove.ts';
import { examine } from '../../decide/search/examine.ts';
import { Budget } from '../../engines/smt/solver.ts';
import type { PassOutcome } from '../../passes/pass.ts';
import { type Failure, failureOf, type Subject } from '../../findings/subjects/soundness.ts';
import type { Finding } from '../../findings/finding.ts';
import { minimize } from '../../findings/minimize/minimize.ts';
import { withSolver } from '../../findings/minimize/failures.ts';

/** A program that the pass changed, and in which testing found nothing. */
export interface Survivor {
  readonly before: Program;
  readonly outcome: PassOutcome & { readonly kind: 'changed' };
}

const SECONDS = { forAll: 0.4, forOne: 0.08, forWatching: 0.001 };

async function firstFailure(survivors: readonly Survivor[], check: CheckOptions): Promise<Failure | undefined> {
  const budget = new Budget(SECONDS.forAll);
  for (const { before, outcome } of survivors) {
    for (const comparison of comparePrograms(before, outcome.after)) {
      if (budget.seconds <= 0) return undefined;
      budget.spend(SECONDS.forWatching);
      if (!hasUnflippedComparison(comparison, check)) continue;
      const result = await prove(examine([comparison], { ...check, guided: false })[0], budget);
      if (result.verdict === 'incorrect') return failureOf(before, outcome, result);
    }
  }
  return undefined;
}

/** Asks the solver about the first survivors that have a comparison which testing never flipped, until its time is up. */
export async function solveSurvivors(subject: Subject, survivors: readonly Survivor[], given: CheckOptions): Promise<Finding[]> {
  const check = { ...given, proofSeconds: given.proofSeconds ?? SECONDS.forOne };
  const failure = await firstFailure(survivors, { ...check, explain: false });
  return failure ? minimize(withSolver(subject), [failure], { check }) : [];
}
