// Finds the step of a pipeline at which a function goes wrong, by replaying one failing input on the steps.
import type { CheckOptions, Comparison, Result } from '../../compare/comparison.ts';
import { compareFunctions } from '../../compare/pairs.ts';
import { Judge } from '../../decide/confirm/judge.ts';
import { pastKnownClasses } from '../../decide/confirm/known-class.ts';
import { decide } from '../../decide/decide.ts';
import { piecesOf } from '../../findings/minimize/failures.ts';
import { isPipeline, type Stage } from '../../passes/pass.ts';
import { computeInTime, unlessOutOfTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import type { Pairing } from './pairings.ts';

/** A stage that fails, and whose predecessor does not. */
function bisect(stages: readonly Stage[], fails: (stage: Stage) => boolean): Stage | undefined {
  let [right, wrong] = [-1, stages.length - 1];
  if (wrong < 0 || !fails(stages[wrong])) return undefined;
  while (wrong - right > 1) {
    const middle = (right + wrong) >> 1;
    if (fails(stages[middle])) wrong = middle;
    else right = middle;
  }
  return stages[wrong];
}

async function search(
  { pass, before }: Pairing,
  { function: name, knownClass }: Result,
  given: CheckOptions,
): Promise<Stage | undefined> {
  const stages = await pass!.stages!((await piecesOf(before, [name]))[0]);
  if (stages.length < 2) return stages[0];
  const upTo = ({ after }: Stage): Comparison => compareFunctions({ program: stages[0].before, name }, { program: after, name });
  const whole = upTo(stages.at(-1)!);
  const undefInputs = knownClass === 'undef input' || given.undefInputs;
  // A known fault at an earlier step must not take the blame for one that is not known.
  const options = knownClass === undefined ? pastKnownClasses(whole, given) : { ...given, undefInputs };
  const [{ witness }] = await decide([whole], { ...options, explain: false, keepsWitness: true });
  if (!witness) return undefined;
  return computeInTime(() => bisect(stages, (stage) => new Judge(upTo(stage), options).judge(witness).kind === 'confirmed'));
}

/** Undefined for a single pass, and where the function does not fail on its own or a step cannot be followed. */
export async function guiltyPassOf(pairing: Pairing, fault: Result, options: CheckOptions): Promise<string | undefined> {
  const { pass, before, after } = pairing;
  if (!pass || !isPipeline(pass) || after.language !== 'llvm' || !before.functions.has(fault.function)) return undefined;
  try {
    return (await search(pairing, fault, options))?.pass;
  } catch (error) {
    return error instanceof InputError || error instanceof Unsupported ? undefined : unlessOutOfTime(error);
  }
}
