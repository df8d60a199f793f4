// From failures to findings: shrinks each, finds the pass to blame, and explains it.
import { createHash } from 'node:crypto';
import type { CheckOptions } from '../../compare/comparison.ts';
import { definedFunctions, EXTENSIONS, printFunctionOf, printProgram } from '../../compare/program.ts';
import { unlessOutOfTime } from '../../support/deadline.ts';
import { type Judge, shrinkAll, type ShrinkOptions } from '../../generate/shrink/descent.ts';
import type { ProgramSpace } from '../../generate/space.ts';
import { loadSpace } from '../../generate/spaces.ts';
import { type Failure, replayWords, type Subject } from '../subjects/soundness.ts';
import type { Finding } from '../finding.ts';
import { gainsUndef, withUndefClass } from '../causes/known-classes.ts';
import { isAnotherRewrite, isSameFault, operationsIn } from '../causes/signature.ts';
import { causeOf } from '../causes/cause.ts';
import { gainsConstantOperation } from '../causes/promise.ts';
import type { Step } from '../causes/step.ts';

export interface MinimizeOptions extends ShrinkOptions {
  /** The options under which the failures were found. */
  readonly check?: CheckOptions;
}

/** Each attempt at a hang waits for the time limit, so few are made. */
const ATTEMPTS_AT_A_HANG = 12;
export const CHECKS_PER_START_OF_A_TOOL = 40;

function judgeFor(subject: Subject, space: ProgramSpace, options: CheckOptions): Judge<Failure> {
  let hangs = 0;
  return async (attempts) => {
    const hanging = attempts.filter(({ parent }) => parent.kind === 'hang');
    const skipped = new Set(hanging.slice(hangs < ATTEMPTS_AT_A_HANG ? 4 : 0));
    const made = attempts.filter((attempt) => !skipped.has(attempt));
    const examinations = await subject.examine(
      made.map(({ candidate }) => candidate),
      options,
    );
    hangs += examinations.filter(({ outcome }) => outcome.kind === 'hung').length;
    const failures = examinations.values();
    return attempts.map((attempt) => {
      const failure = skipped.has(attempt) ? undefined : failures.next().value!.failure;
      if (!failure || gainsUndef(space, attempt.parent, failure)) return undefined;
      if (!isSameFault(attempt.parent, failure) || isAnotherRewrite(space, attempt.parent, failure)) return undefined;
      const { promise } = attempt.parent;
      return promise !== undefined && gainsConstantOperation(space, attempt.parent, failure)
        ? undefined
        : { ...failure, promise };
    });
  };
}

/** Only a step on IR that is less than the whole change tells the reader more. */
function shownStep(whole: Failure, step: Step | undefined): Finding['step'] {
  if (step?.before.language !== 'llvm' || step.after.language !== 'llvm' || whole.after?.language !== 'llvm') return undefined;
  const [before, after, first, last] = [step.before, step.after, whole.before, whole.after].map((program) =>
    definedFunctions(program)
      .map((name) => printFunctionOf(program, name))
      .join('\n'),
  );
  return before === first && after === last ? undefined : { before, after };
}

async function findingOf(subject: Subject, space: ProgramSpace, failure: Failure, options: CheckOptions): Promise<Finding> {
  const { before, after, output, kind, reason, detail, counterexample, knownClass, ranOn } = failure;
  const { pass, step, blame, signature } = await causeOf(subject.pass, failure, options);
  const file = `${createHash('sha256').update(signature).digest('hex').slice(0, 12)}${EXTENSIONS[before.language]}`;
  return {
    pass,
    kind,
    reason,
    detail,
    counterexample,
    knownClass,
    signature,
    file,
    before: printProgram(before),
    after: after ? printProgram(after) : (output ?? ''),
    language: before.language,
    afterLanguage: ranOn === undefined ? (after ?? before).language : 'assembly',
    ranOn,
    blame: blame?.evidence,
    step: shownStep(failure, step),
    operations: [...new Set(operationsIn(space.describe(before)))].sort(),
    instructions: space.instructions(before),
    replay: replayWords(subject, file, options),
  };
}

/**
 * A finding for each failure, in order. Many at a time is much cheaper. With `respell`, values also get new names.
 * What `--time` cuts off is left as it is.
 */
export async function minimize(
  subject: Subject,
  failures: readonly Failure[],
  options: MinimizeOptions = {},
): Promise<Finding[]> {
  const space = await loadSpace(subject.pass.accepts);
  const check = { ...options.check, prove: false };
  const leastBatch = subject.pass.llvmVersion === undefined ? 0 : CHECKS_PER_START_OF_A_TOOL;
  const smallest = await shrinkAll(space, failures, judgeFor(subject, space, { ...check, explain: false }), {
    leastBatch,
    ...options,
  });
  const renamed = smallest.map(({ before }) => (options.respell && space.rename ? space.rename(before) : before));
  const explained = await subject
    .examine(
      renamed.filter((_, index) => smallest[index].kind !== 'hang'),
      { ...check, explain: true },
    )
    .catch(unlessOutOfTime);
  const shown = smallest.map((failure) => (failure.kind === 'hang' ? undefined : explained?.shift()!.failure) ?? failure);
  const findings: Finding[] = [];
  for (const failure of (await withUndefClass(subject, shown, check).catch(unlessOutOfTime)) ?? shown) {
    findings.push(await findingOf(subject, space, failure, check));
  }
  return findings;
}
