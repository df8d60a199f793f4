// `refute check --all-types`: adds the other types to a record, and makes it about the smallest one that fails.
import type { CheckOptions } from '../../../compare/comparison.ts';
import { compareFunctions } from '../../../compare/pairs.ts';
import { printFunctionOf } from '../../../compare/program.ts';
import { decide } from '../../../decide/decide.ts';
import { isTimeUp, TIME_RAN_OUT, unlessOutOfTime } from '../../../support/deadline.ts';
import { Decider, type Fold, screeningOptions, sideOf } from '../fold.ts';
import type { Pairing } from '../pairings.ts';
import { type CheckRecord, isRight } from '../record.ts';
import type { Attempt } from './attempt.ts';
import { attemptsOnPair } from './given-pair.ts';
import { attemptsThroughPass } from './through-pass.ts';
import type { TypeResult } from './type-result.ts';

async function attemptsFor(record: CheckRecord, pairing: Pairing, fold: Fold | undefined, decider: Decider): Promise<Attempt[]> {
  const { pass, before, after } = pairing;
  if (!pass) return fold ? attemptsOnPair(fold, isRight(record), decider) : [];
  const input = before.language === 'llvm' ? sideOf(before, record.function) : undefined;
  const use = { pass, isReversed: record.reversed === true, isBackEnd: after.language === 'mir' };
  return input ? attemptsThroughPass(input, use, decider) : [];
}

function resultOf({ type, verdict, reason, constants, unchanged }: Attempt): TypeResult {
  return { type, verdict, reason, constants: constants?.length ? constants : undefined, unchanged };
}

/** What a record says of a failing attempt. It was found without a counterexample, so it is decided once more. */
async function evidenceOf({ source, target, failure }: Attempt, options: CheckOptions): Promise<Partial<CheckRecord>> {
  const before = printFunctionOf(source.program, source.name);
  if (!target) return { verdict: 'error', inputs: 0, defined: 0, undecided: 0, ...failure, before };
  const comparison = compareFunctions(source, target);
  const after = printFunctionOf(target.program, target.name);
  for (const way of [screeningOptions(options), options]) {
    const [{ function: _name, ...result }] = await decide([comparison], { ...way, explain: true });
    if (result.verdict === 'incorrect') return { ...result, before, after };
  }
  return { before, after };
}

/** `failing` is the pair at `failsAt`, if both its sides are IR. */
export async function checkAllTypes(
  given: CheckRecord,
  pairing: Pairing,
  fold: Fold | undefined,
  common: CheckOptions,
): Promise<{ record: CheckRecord; failing?: Fold }> {
  const options = { ...common, perFunction: pairing.perFunction };
  const attempts = isTimeUp()
    ? []
    : ((await attemptsFor(given, pairing, fold, new Decider(options)).catch(unlessOutOfTime)) ?? []);
  const record = { ...given, types: attempts.map(resultOf), outOfTime: isTimeUp() || undefined };
  const faults = attempts.filter(({ verdict, failure }) => verdict === 'incorrect' || failure !== undefined);
  const smallest = faults.find(({ knownClass }) => knownClass === undefined) ?? faults.at(0);
  // A fault that is tolerated must not hide one that is not.
  const isOutranked = given.tolerated && smallest !== undefined && smallest.knownClass === undefined;
  if (!isRight(given) && !isOutranked) return { record };
  if (!smallest) {
    const unfinished = { verdict: 'inconclusive', reason: `${TIME_RAN_OUT} before all types were checked` } as const;
    return { record: isTimeUp() ? { ...record, ...unfinished, assumptions: undefined } : record };
  }
  const { source, target, type: failsAt, reason, knownClass } = smallest;
  const evidence = await evidenceOf(smallest, options);
  const program = target?.program;
  return {
    record: {
      ...record,
      verdict: 'incorrect',
      reason,
      knownClass,
      assumptions: undefined,
      unchanged: undefined,
      ...evidence,
      failsAt,
    },
    failing: target && program?.language === 'llvm' ? { source, target: { ...target, program } } : undefined,
  };
}
