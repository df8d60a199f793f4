// Tries changed copies of a pair: quickly while searching, and in full before one is shown.
import type { CheckOptions, Result } from '../../../compare/comparison.ts';
import type { Witness } from '../../../core/language/witness.ts';
import { Judge } from '../../../decide/confirm/judge.ts';
import { decide } from '../../../decide/decide.ts';
import { testComparisons } from '../../../decide/search/examine.ts';
import { instructionsOf } from '../../../generate/llvm/surgery.ts';
import { printFunction, printInstruction } from '../../../llvm/syntax/print.ts';
import { isTimeUp } from '../../../support/deadline.ts';
import { comparisonOf, Decider, type Fold, functionOf, isValid, screen, type Side, withFunction } from '../fold.ts';
import { isRight } from '../record.ts';
import { type Edit, edited } from './edits.ts';
import type { CheckedSuggestion } from './suggestion.ts';

/** Quick tests end after so many instructions in all, so that a large function gets fewer of them. */
const MOST_INSTRUCTIONS = 60_000;
const UNDEF_REMAINS = 'it holds only with --disable-undef-input';

export const withEdits = (side: Side, edits: readonly Edit[]): Side => withFunction(side, edited(functionOf(side), edits));

const linesOf = (side: Side): string[] => instructionsOf(functionOf(side)).map(printInstruction);
const headOf = (side: Side): string => printFunction(functionOf(side)).split('\n')[0];

function newLines(old: Side, changed: Side): string[] {
  const known = new Set([headOf(old), ...linesOf(old)]);
  return [headOf(changed), ...linesOf(changed)].filter((line) => !known.has(line));
}

function newDeclarations(old: Side, changed: Side): string[] {
  return [...changed.program.functions.values()].filter(({ name }) => !old.program.functions.has(name)).map(printFunction);
}

export class Bench {
  readonly given: Fold;
  readonly #decider: Decider;
  /** Testing misses the fault of the given pair, so it says nothing for a changed one. */
  readonly #needsProof: boolean;
  /** Failing inputs that the quick test missed. Each later pair has to pass them too. */
  readonly #rareInputs: Witness[] = [];
  #testsLeft: number;

  constructor(given: Fold, isWrong: boolean, options: CheckOptions) {
    this.given = given;
    this.#decider = new Decider({ ...options, keepsWitness: true });
    this.#testsLeft = MOST_INSTRUCTIONS / (linesOf(given.source).length + linesOf(given.target).length);
    this.#needsProof =
      isWrong && testComparisons([comparisonOf(given)], { ...options, explain: false, prove: false }).some(isRight);
  }

  /** For a wrong pair. If the quick test misses its fault, every change would seem to mend it. */
  async learnFault(): Promise<void> {
    if (!this.passes(this.given)) return;
    const options = { ...this.#decider.options, explain: false };
    const [{ witness }] = await decide([comparisonOf(this.given)], options);
    if (witness) this.#rareInputs.push(witness);
  }

  #failsOnRareInput(fold: Fold): boolean {
    if (this.#rareInputs.length === 0) return false;
    const judge = new Judge(comparisonOf(fold), this.#decider.options);
    return this.#rareInputs.some((witness) => judge.judge(witness).kind === 'confirmed');
  }

  /** Undefined for a pair that is invalid, or for which there was no time. */
  test(folds: readonly Fold[]): (Result | undefined)[] {
    const affordable = folds.slice(0, isTimeUp() ? 0 : Math.max(0, Math.ceil(this.#testsLeft)));
    const valid = affordable.filter(({ source, target }) => isValid(source) && isValid(target));
    this.#testsLeft -= valid.length;
    const results = screen(valid, this.#decider.options);
    return folds.map((fold) => results[valid.indexOf(fold)]);
  }

  /** Those that pass a quick test. */
  passing<Candidate>(candidates: readonly Candidate[], foldOf: (candidate: Candidate) => Fold): Candidate[] {
    const folds = candidates.map(foldOf);
    const results = this.test(folds);
    return candidates.filter(
      (_, index) => isRight(results[index] ?? { verdict: 'inconclusive' }) && !this.#failsOnRareInput(folds[index]),
    );
  }

  passes(fold: Fold): boolean {
    return this.passing([fold], (same) => same).length > 0;
  }

  /** As `refute check` would decide the pair alone. Undefined unless it is right. */
  async confirm(kind: CheckedSuggestion['kind'], text: string, fold: Fold): Promise<CheckedSuggestion | undefined> {
    if (isTimeUp()) return undefined;
    const comparison = comparisonOf(fold);
    const { undefInputs = 'last' } = this.#decider.options;
    let result = await this.#decider.decide(comparison, { undefInputs });
    // A flag that undef would break is not worth gaining, but a mend is still one for all other inputs.
    if (undefInputs === 'last' && result.knownClass === 'undef input' && kind !== 'keep' && kind !== 'unneeded') {
      result = await this.#decider.decide(comparison, { undefInputs: false });
      result = { ...result, reason: UNDEF_REMAINS };
    }
    if (result.witness && result.knownClass === undefined) this.#rareInputs.push(result.witness);
    if (!isRight(result) || result.defined === 0 || (this.#needsProof && result.verdict !== 'proved')) return undefined;
    const { verdict, reason, inputs, defined, assumptions } = result;
    const { source, target } = this.given;
    const declarations = newDeclarations(source, fold.source);
    return {
      kind,
      text,
      lines: [...new Set([...newLines(source, fold.source), ...newLines(target, fold.target)])],
      declarations: declarations.length > 0 ? declarations : undefined,
      ...{ verdict, reason, inputs, defined, assumptions },
      source: printFunction(functionOf(fold.source)),
      target: printFunction(functionOf(fold.target)),
    };
  }
}
