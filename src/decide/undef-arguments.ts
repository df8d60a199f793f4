// The last round of a check, in which arguments may be undef.
import type { CheckOptions, Comparison, Result } from '../compare/comparison.ts';
import { examine } from './search/examine.ts';
import type { Tested } from './search/tested.ts';

/** An argument is undef in one input of four, so few are needed. What also needs a rare value is left to the solver. */
const INPUTS = { few: 64, many: 1024 };
const PROOF_SECONDS = 0.5;

/** Each comparison's own first round says what it can afford, so that its neighbours have no say in its verdict. */
const inputsAfter = ({ inputs }: Result): number => (inputs >= INPUTS.many / 2 ? INPUTS.many : INPUTS.few);

/** What testing makes of undef arguments, for those comparisons that have no fault yet and in which they can matter. */
export function testUndefArguments(earlier: readonly Tested[], options: CheckOptions): Map<Comparison, Tested> {
  if (options.undefInputs !== 'last') return new Map();
  const open = earlier.filter(
    ({ result, judge }) => result.verdict !== 'incorrect' && result.inputs > 0 && judge.comparison.mindsUndef,
  );
  const tested = Object.values(INPUTS).flatMap((inputs) => {
    const comparisons = open.filter(({ result }) => inputsAfter(result) === inputs).map(({ judge }) => judge.comparison);
    if (comparisons.length === 0) return [];
    const budget = { inputs: Math.min(inputs, options.inputs ?? inputs), proofSeconds: options.proofSeconds ?? PROOF_SECONDS };
    return examine(comparisons, { ...options, ...budget, undefInputs: 'arguments', guided: false });
  });
  return new Map(tested.map((one) => [one.judge.comparison, one]));
}

/** Where undef arguments are likely to break a proof that leaves them out, it takes the user's word to do so. */
export function mindingUndef(result: Result, comparison: Comparison, { undefInputs = 'last' }: CheckOptions): Result {
  const reused = result.verdict === 'proved' && !result.reason && undefInputs === 'last' && comparison.reusedArgument;
  if (!reused) return result;
  const reason = `the target uses ${reused} more often, so a proof needs --disable-undef-input`;
  return { ...result, verdict: 'tested', reason, assumptions: undefined };
}
