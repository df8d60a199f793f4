// Takes over where testing found nothing. What the solver finds is only a hint until the interpreter has replayed it.
import { computeInTime, isTimeUp, OutOfTime, TIME_RAN_OUT } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import type { CoreFunction } from '../../core/language/program.ts';
import type { Witness } from '../../core/language/witness.ts';
import { TOO_LARGE } from '../../engines/smt/execute.ts';
import { nativeSolver } from '../../engines/smt/native.ts';
import { findFault, isEverDefined, type SearchOptions } from '../../engines/smt/search.ts';
import { Budget, type Solver } from '../../engines/smt/solver.ts';
import { bundledZ3 } from '../../engines/smt/z3.ts';
import { CHOICES } from '../../model/values/choice.ts';
import type { CheckOptions, Result } from '../../compare/comparison.ts';
import type { Judge } from '../confirm/judge.ts';
import { describeFailure } from '../explain/counterexample.ts';
import { isLarge } from '../guide/deepen.ts';
import { assumptionsOf, NEVER_DEFINED } from './assumptions.ts';
import { type Built, buildProgram, PLAIN_INPUTS } from '../settings.ts';
import { isOpen, type Tested } from '../search/tested.ts';

const DEFAULT_SECONDS = 2;
/** Where the solver may still find a rare input but hardly a proof. */
const SECONDS_WITHOUT_HOPE = 0.25;
const UNCONFIRMED = 'the solver found a difference that LLVM may allow';
const REPLAYABLE_INPUTS = { ...PLAIN_INPUTS, replayable: true };

/** Whatever the proof itself has used up, there is this much time to see whether it is an empty one. */
const DEFINEDNESS_SHARE = 1 / 2;

export function solverFor(options: CheckOptions): Solver {
  return async (query, seconds) =>
    (options.solver === undefined ? bundledZ3 : await nativeSolver(options.solver))(query, seconds);
}

class Attempt {
  readonly #judge: Judge;
  readonly #solver: Solver;
  readonly #seconds: number;
  readonly #budget: Budget;
  #result: Result;

  constructor({ judge, result, isProofUnlikely }: Tested, solver: Solver, allowance: Budget | undefined) {
    this.#judge = judge;
    this.#result = result;
    this.#solver = solver;
    this.#seconds = judge.options.proofSeconds ?? (isProofUnlikely ? SECONDS_WITHOUT_HOPE : DEFAULT_SECONDS);
    this.#budget = new Budget(this.#seconds, allowance);
  }

  #search(more: Partial<SearchOptions> = {}): SearchOptions {
    return { solver: this.#solver, budget: this.#budget, targetChoices: CHOICES, ...more };
  }

  #refuted(witness: Witness, isNew: boolean): Result {
    const { inputs, defined, undecided, coverage } = this.#result;
    const counts = { coverage, inputs: inputs + Number(isNew), defined: defined + 1, undecided: undecided - Number(!isNew) };
    return { function: this.#judge.comparison.name, ...counts, ...computeInTime(() => describeFailure(this.#judge, witness)) };
  }

  /** With the input fixed, either no choice of the source matches the target, or the input is cleared. */
  async settle(doubtful: readonly Witness[]): Promise<Result | undefined> {
    const budget = this.#budget.share(1 / 4);
    for (const witness of doubtful) {
      const { kind } = await findFault(this.#judge.program, this.#search({ budget, witness }));
      if (kind === 'fault') return this.#refuted(witness, false);
      if (kind === 'open') break;
      const { defined, undecided } = this.#result;
      const counts = await isEverDefined(this.#judge.program, this.#search({ budget, witness }));
      this.#result = { ...this.#result, undecided: undecided - 1 };
      if (counts) this.#result = { ...this.#result, verdict: 'tested', defined: defined + 1 };
    }
    return undefined;
  }

  async #replay(witness: Witness): Promise<Result | undefined> {
    const judgement = computeInTime(() => this.#judge.judge(witness));
    const confirmed =
      judgement.kind === 'undecided' && judgement.fault
        ? (await findFault(this.#judge.program, this.#search({ witness }))).kind === 'fault'
        : judgement.kind === 'confirmed';
    return confirmed ? this.#refuted(witness, true) : undefined;
  }

  async #proved({ program, remarks }: Built): Promise<Result> {
    const budget = new Budget(this.#seconds * DEFINEDNESS_SHARE, this.#budget);
    const defined = this.#result.defined > 0 || (await isEverDefined(program, this.#search({ budget })));
    const caveat = defined === false ? NEVER_DEFINED : 'no input was found on which the source is defined';
    const reason = defined ? undefined : caveat;
    return { ...this.#result, verdict: 'proved', reason, undecided: 0, assumptions: assumptionsOf(this.#judge.options, remarks) };
  }

  unproved(reason: string): Result {
    return this.#result.verdict === 'tested' ? { ...this.#result, reason } : this.#result;
  }

  /** Looks for a fault alone, in a program that can prove nothing. */
  async #refute(program: CoreFunction, share: number, hasLimit: string): Promise<Result | undefined> {
    const finding = await findFault(program, this.#search({ budget: this.#budget.share(share), hasLimit }));
    return finding.kind === 'fault' ? this.#replay(finding.witness) : undefined;
  }

  async prove(built: Built): Promise<Result> {
    const { comparison, options } = this.#judge;
    if (comparison.identical) return this.#proved(built);
    const finding = await findFault(built.program, this.#search({ hasLimit: built.remarks.incomplete }));
    if (finding.kind === 'clean') return this.#proved(built);
    if (finding.kind === 'open' && !finding.isApproximate) return this.unproved(finding.reason);
    const reason = finding.kind === 'open' ? finding.reason : (built.remarks.incomplete ?? UNCONFIRMED);
    if (finding.kind === 'fault') {
      // A proof covers more than can happen, such as objects that overlap.
      const refuted =
        (await this.#replay(finding.witness)) ??
        (await this.#refute(buildProgram(comparison, 'prove', options, REPLAYABLE_INPUTS).program, 2 / 3, reason));
      if (refuted) return refuted;
    }
    // The judge's program is harder on the solver, but goes on where that of a proof stops.
    return (await this.#refute(this.#judge.program, 1 / 4, reason)) ?? this.unproved(reason);
  }
}

/**
 * A better result for a comparison that is `tested` or `inconclusive`, or the same one with the reason why there is none.
 * The time that it takes is also charged to `allowance`.
 */
export async function prove(tested: Tested, allowance?: Budget): Promise<Result> {
  if (!isOpen(tested.result)) return tested.result;
  const { comparison, options } = tested.judge;
  const attempt = new Attempt(tested, solverFor(options), allowance);
  if (isTimeUp()) return attempt.unproved(TIME_RAN_OUT);
  if (comparison.runsWorkgroup?.(options)) return attempt.unproved('code whose lanes work together is only tested');
  if (tested.isProofUnlikely && options.proofSeconds === undefined && isLarge(comparison))
    return attempt.unproved(TOO_LARGE.reason);
  try {
    // A program that is no solver is refused even if no query comes.
    if (options.solver !== undefined) await nativeSolver(options.solver);
    const built = computeInTime(() => buildProgram(comparison, 'prove', options));
    if (built.remarks.nothingToObserve) return tested.result;
    return (await attempt.settle(tested.doubtful)) ?? (await attempt.prove(built));
  } catch (error) {
    if (error instanceof OutOfTime) return attempt.unproved(TIME_RAN_OUT);
    if (error instanceof Unsupported) return attempt.unproved(`no proof covers ${error.message}`);
    if (error instanceof InputError || process.env.REFUTE_DEBUG) throw error;
    return { ...tested.result, verdict: 'error', reason: `internal error in the solver engine: ${(error as Error).message}` };
  }
}
