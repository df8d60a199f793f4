// The whole check: testing first, and the solver for what testing leaves open.
import type { CheckOptions, Comparison, Result } from '../compare/comparison.ts';
import type { Budget } from '../engines/smt/solver.ts';
import { pastKnownClasses } from './confirm/known-class.ts';
import { NEVER_DEFINED } from './prove/assumptions.ts';
import { deepenIfAwaited, isLarge } from './guide/deepen.ts';
import { examine } from './search/examine.ts';
import { fallsShort, isOpen, mindingCoverage, type Tested } from './search/tested.ts';
import { mindingUndef, testUndefArguments } from './undef-arguments.ts';

const asksSolver = ({ result, judge }: Tested): boolean => judge.options.prove !== false && isOpen(result);

async function solved(tested: Tested, allowance?: Budget): Promise<Result> {
  const result = asksSolver(tested) ? await (await import('./prove/prove.ts')).prove(tested, allowance) : tested.result;
  const { comparison, options } = tested.judge;
  const deepened = deepenIfAwaited({ ...tested, result });
  const asksForMore =
    asksSolver(deepened) && fallsShort(deepened) && !isLarge(comparison) && !comparison.runsWorkgroup?.(options);
  return mindingCoverage(asksForMore ? await (await import('./prove/reach.ts')).reachBySolver(deepened) : deepened);
}

/** A fault that LLVM knowingly has must not hide one that it does not, so the whole check goes on past it. */
async function worstFault(fault: Result, comparison: Comparison, options: CheckOptions, allowance?: Budget): Promise<Result> {
  if (fault.knownClass === undefined) return fault;
  const other = await solved(examine([comparison], pastKnownClasses(comparison, options))[0], allowance);
  return other.verdict === 'incorrect' ? other : fault;
}

/** A difference in an internal function is a fault once a caller shows it. */
async function throughCallers(
  excused: Result,
  comparison: Comparison,
  options: CheckOptions,
  allowance?: Budget,
): Promise<Result> {
  for (const caller of comparison.callers?.() ?? []) {
    const { counterexample, ...result } = await conclude(examine([caller], options)[0], undefined, allowance);
    if (result.verdict !== 'incorrect' || !counterexample) continue;
    const input = [{ label: 'a call of', text: `@${caller.name}` }, ...counterexample.input];
    return { ...result, function: excused.function, coverage: excused.coverage, counterexample: { ...counterexample, input } };
  }
  return excused;
}

/** `withUndef` is what testing made of undef arguments, if they can matter. */
export async function conclude(tested: Tested, withUndef?: Tested, allowance?: Budget): Promise<Result> {
  const { comparison, options } = tested.judge;
  const result = await solved(tested, allowance);
  if (result.verdict === 'incorrect') return worstFault(result, comparison, options, allowance);
  if (result.counterexample) return throughCallers(result, comparison, options, allowance);
  if (result.reason === NEVER_DEFINED && comparison.hasAssumptions) {
    return { ...result, verdict: 'inconclusive', reason: "the source's assumptions never hold", assumptions: undefined };
  }
  // Where there is no proof without undef, there is none with it.
  const last = withUndef && (result.verdict === 'proved' ? await solved(withUndef, allowance) : withUndef.result);
  if (last?.verdict === 'incorrect') return last;
  if (last?.verdict === 'proved' && result.verdict === 'proved') return { ...result, assumptions: last.assumptions };
  return mindingUndef(result, comparison, options);
}

function testAll(comparisons: readonly Comparison[], options: CheckOptions): { tested: Tested; withUndef?: Tested }[] {
  const examined = examine(comparisons, options);
  const withUndef = testUndefArguments(examined, options);
  return examined.map((tested) => ({ tested, withUndef: withUndef.get(tested.judge.comparison) }));
}

/** A result for each comparison, in order. Those that are known come out before the solver is asked about the next. */
export async function* decideInParts(
  comparisons: readonly Comparison[],
  options: CheckOptions = {},
  allowance?: Budget,
): AsyncGenerator<Result[]> {
  const known: Result[] = [];
  const first = comparisons.map((comparison) => comparison.sketch?.(options) ?? comparison);
  for (const [index, { tested, withUndef }] of testAll(first, options).entries()) {
    if (asksSolver(tested) && known.length > 0) yield known.splice(0);
    const result = await conclude(tested, withUndef, allowance);
    if (first[index] === comparisons[index] || result.verdict === 'tested') known.push(result);
    else {
      const [exact] = testAll([comparisons[index]], options);
      known.push(await conclude(exact.tested, exact.withUndef, allowance));
    }
  }
  yield known;
}

/** The solver's work is also charged to `allowance`. */
export async function decide(
  comparisons: readonly Comparison[],
  options: CheckOptions = {},
  allowance?: Budget,
): Promise<Result[]> {
  const parts: Result[][] = [];
  for await (const part of decideInParts(comparisons, options, allowance)) parts.push(part);
  return parts.flat();
}
