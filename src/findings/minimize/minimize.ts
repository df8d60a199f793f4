// From failures to findings: shrinks each, finds the pass to blame, and explains it.
import { createHash } from 'node:crypto';
import type { CheckOptions } from '../../compare/comparison.ts';
import { EXTENSIONS, printProgram } from '../../compare/program.ts';
import { unlessOutOfTime } from '../../support/deadline.ts';
import { type Judge, shrinkAll, type ShrinkOptions } from '../../generate/shrink/descent.ts';
import type { ProgramSpace } from '../../generate/space.ts';
import { loadSpace } from '../../generate/spaces.ts';
import { type Blame, isPipeline, type Pass, type Stage } from '../../passes/pass.ts';
import { type Failure, replayWords, type Subject, testPairs } from '../subjects/soundness.ts';
import type { Finding } from '../finding.ts';
import { gainsUndef, withUndefClass } from '../causes/known-classes.ts';
import { isAnotherRewrite, isSameFault, operationsIn, signatureOf } from '../causes/signature.ts';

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
      return isSameFault(attempt.parent, failure) && !isAnotherRewrite(space, attempt.parent, failure) ? failure : undefined;
    });
  };
}

type GuiltyStage = Stage & { readonly isFirst: boolean };

async function guiltyStage(pass: Pass, { kind, before }: Failure, options: CheckOptions): Promise<GuiltyStage | undefined> {
  if (kind !== 'miscompile' || !isPipeline(pass)) return undefined;
  const stages = await pass.stages!(before);
  // Machine code no longer shows where the IR was undefined, so each stage of llc is held against the IR.
  const pairs = stages.map((stage) => (stage.after.language === before.language ? stage : { before, after: stage.after }));
  const index = testPairs(pairs, options).findIndex((result) => result?.verdict === 'incorrect');
  return index < 0 ? undefined : { ...stages[index], isFirst: index === 0 };
}

async function blameFor(
  { backend }: Pass,
  { before, function: name }: Failure,
  options: CheckOptions,
): Promise<Blame | undefined> {
  return name === undefined || before.language !== 'llvm' ? undefined : backend?.blame({ module: before, name }, options);
}

async function findingOf(subject: Subject, space: ProgramSpace, failure: Failure, options: CheckOptions): Promise<Finding> {
  const { before, after, output, kind, reason, detail, counterexample, knownClass, ranOn } = failure;
  const stage = await guiltyStage(subject.pass, failure, { ...options, explain: false }).catch(unlessOutOfTime);
  const blame = await blameFor(subject.pass, failure, options).catch(unlessOutOfTime);
  const pass = failure.pass ?? blame?.pass ?? stage?.pass ?? subject.pass.name;
  // Each back end has faults of its own.
  const signature = await signatureOf(
    [subject.pass.backend?.name, pass].filter(Boolean).join(' '),
    failure,
    stage?.isFirst ? undefined : stage,
  );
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
