// Finds the step at which a pass first goes wrong: a pass of a pipeline, or one rewrite of a pass.
import type { CheckOptions } from '../../compare/comparison.ts';
import type { Program } from '../../compare/program.ts';
import { isPipeline, type Pass, type Stage } from '../../passes/pass.ts';
import { type Failure, testPairs } from '../subjects/soundness.ts';

export type Step = Pick<Stage, 'before' | 'after'> & { readonly pass?: string };

export const isWrong = (step: Step, options: CheckOptions): boolean => testPairs([step], options)[0]?.verdict === 'incorrect';

async function wrongStage(pass: Pass, before: Program, options: CheckOptions): Promise<Step | undefined> {
  const stages = await pass.stages!(before);
  // Machine code no longer shows where the IR was undefined, so each stage of llc is held against the IR.
  const pairs = stages.map((stage) => (stage.after.language === before.language ? stage : { before, after: stage.after }));
  return stages[testPairs(pairs, options).findIndex((result) => result?.verdict === 'incorrect')];
}

async function wrongRewrite(pass: Pass, whole: Step, options: CheckOptions): Promise<Step | undefined> {
  const rewrites = await pass.rewrites?.(whole.before);
  if (!rewrites) return undefined;
  let right = { count: -1, program: whole.before };
  let wrong = { count: rewrites.count, program: whole.after };
  while (wrong.count - right.count > 1) {
    const count = (right.count + wrong.count) >> 1;
    const program = await rewrites.after(count);
    if (!program) return undefined;
    if (isWrong({ before: whole.before, after: program }, options)) wrong = { count, program };
    else right = { count, program };
  }
  const step = { before: right.program, after: wrong.program };
  return isWrong(step, options) ? step : undefined;
}

/** Undefined if the pass cannot tell its steps apart. */
export async function wrongStep(pass: Pass, failure: Failure, options: CheckOptions): Promise<Step | undefined> {
  const { kind, before, after, knownClass } = failure;
  if (kind !== 'miscompile') return undefined;
  const rewrite = after && knownClass === undefined ? await wrongRewrite(pass, { before, after }, options) : undefined;
  return rewrite ?? (isPipeline(pass) ? wrongStage(pass, before, options) : undefined);
}
