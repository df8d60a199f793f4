// Two IR functions of which changed copies are made and checked, for `--all-types` and `--suggest`.
import type { CheckOptions, Comparison, Result } from '../../compare/comparison.ts';
import { compareFunctions } from '../../compare/pairs.ts';
import { decide } from '../../decide/decide.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { Budget } from '../../engines/smt/solver.ts';
import { assemble } from '../../generate/llvm/generate.ts';
import { extractFunction } from '../../llvm/edit.ts';
import type { LlvmFunction, LlvmModule } from '../../llvm/ir.ts';
import { verifyModule } from '../../llvm/verify/verify.ts';
import { InputError } from '../../support/errors.ts';

/** A function, in a module that has only what it refers to. */
export interface Side {
  readonly program: LlvmModule;
  readonly name: string;
}

export interface Fold {
  readonly source: Side;
  readonly target: Side;
}

export const functionOf = ({ program, name }: Side): LlvmFunction => program.functions.get(name)!;

export function sideOf(module: LlvmModule, name: string): Side | undefined {
  return module.functions.get(name)?.blocks.length ? { program: extractFunction(module, name), name } : undefined;
}

/** The intrinsics that the new function calls are declared. */
export const withFunction = ({ program, name }: Side, fn: LlvmFunction): Side => ({ program: assemble(program, fn), name });

export function isValid({ program }: Side): boolean {
  try {
    verifyModule(program);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

export const comparisonOf = ({ source, target }: Fold): Comparison => compareFunctions(source, target);

/** Enough to sort out most wrong guesses. */
const SCREENING_INPUTS = 1024;

export function screeningOptions(options: CheckOptions): CheckOptions {
  return { inputs: SCREENING_INPUTS, ...options, explain: false, prove: false, guided: false };
}

/** A quick test of many guesses. What passes it still has to be decided. */
export function screen(folds: readonly Fold[], options: CheckOptions): Result[] {
  return testComparisons(folds.map(comparisonOf), screeningOptions(options));
}

/** The solver's work, which it counts itself, for each comparison and for all of them, unless `--smt-to` is given. */
const SOLVER_SECONDS = { each: 0.75, all: 1 };

/** Decides one comparison after another. When the solver has had its time, the rest are only tested. */
export class Decider {
  readonly options: CheckOptions;
  readonly #allowance = new Budget(SOLVER_SECONDS.all);

  constructor(options: CheckOptions) {
    this.options = options;
  }

  async decide(comparison: Comparison, more: CheckOptions = {}): Promise<Result> {
    const hasTime = this.options.proofSeconds !== undefined || this.#allowance.seconds > 0;
    const proofSeconds = Math.min(SOLVER_SECONDS.each, this.#allowance.seconds);
    const options = { proofSeconds, explain: false, ...this.options, ...more };
    const [result] = await decide([comparison], hasTime ? options : { ...options, prove: false }, this.#allowance);
    const isCutShort = !hasTime && options.prove !== false && result.verdict === 'tested';
    return isCutShort ? { ...result, reason: 'the solver had no time left, which --smt-to gives it' } : result;
  }
}
