// From failures to minimal findings: first the pipeline is shortened, and then the code.
import type { CheckOptions } from '../../compare/comparison.ts';
import { unlessOutOfTime } from '../../support/deadline.ts';
import { shrinkAll, type ShrinkOptions } from '../../generate/shrink/descent.ts';
import { loadSpace } from '../../generate/spaces.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { ToolUsageError } from '../../passes/toolchain/tool.ts';
import type { Failure, Subject } from '../subjects/soundness.ts';
import { distinctFindings, type Finding } from '../finding.ts';
import { minimize } from './minimize.ts';
import { type Fault, reducePipeline } from './pipeline.ts';
import { isSameFault } from '../causes/signature.ts';

export interface ReduceOptions extends ShrinkOptions {
  /** The property under a spec. Reduction tries shorter pipelines than the one that it was given. */
  subjectFor(spec: PassSpec): Promise<Subject>;
  readonly check: CheckOptions;
  /** How many failures to reduce side by side, so that their tools are. */
  readonly jobs: number;
}

/** A finding, and the shortest pipeline that shows it. */
export interface Reduced {
  readonly finding: Finding;
  readonly spec: PassSpec;
}

/** Many wrong functions nearly always share a few faults. */
const MOST_FUNCTIONS = 8;

/** While much of the program is left, another reason is likely to be another fault. */
async function shrinkKeepingReason(
  subject: Subject,
  start: Failure,
  { check, shouldStop, onSmaller }: ReduceOptions,
): Promise<Failure> {
  if (start.kind !== 'miscompile') return start;
  const [smaller] = await shrinkAll(
    await loadSpace(start.before.language),
    [start],
    async (attempts) => {
      const examinations = await subject.examine(
        attempts.map(({ candidate }) => candidate),
        { ...check, explain: false, prove: false },
      );
      return examinations.map(({ failure }) =>
        failure?.reason === start.reason && isSameFault(start, failure) ? failure : undefined,
      );
    },
    { shouldStop, onSmaller },
  );
  return smaller;
}

async function shortenPipeline(fault: Fault, { subjectFor, check, shouldStop }: ReduceOptions): Promise<Fault> {
  if (fault.failure.kind === 'hang') return fault;
  return reducePipeline(fault, async (spec, program) => {
    if (await shouldStop?.()) return undefined;
    try {
      const [{ failure }] = await (await subjectFor(spec)).examine([program], { ...check, explain: false, prove: false });
      return failure && isSameFault(fault.failure, failure) ? failure : undefined;
    } catch (error) {
      // Not every part of a pipeline is a pipeline.
      return error instanceof ToolUsageError ? undefined : unlessOutOfTime(error);
    }
  });
}

async function reduceOne(fault: Fault, options: ReduceOptions): Promise<Reduced> {
  const { spec, failure } = (await shortenPipeline(fault, options).catch(unlessOutOfTime)) ?? fault;
  const subject = await options.subjectFor(spec);
  const [finding] = await minimize(subject, [await shrinkKeepingReason(subject, failure, options)], options);
  return { finding, spec };
}

export async function reduceFailures(spec: PassSpec, failures: readonly Failure[], options: ReduceOptions): Promise<Reduced[]> {
  const waiting = failures.slice(0, MOST_FUNCTIONS);
  const reduced: Reduced[] = [];
  while (waiting.length > 0) {
    const some = waiting.splice(0, options.jobs);
    reduced.push(...(await Promise.all(some.map((failure) => reduceOne({ spec, failure }, options)))));
  }
  return distinctReduced(reduced);
}

export function distinctReduced(reduced: readonly Reduced[]): Reduced[] {
  return distinctFindings(reduced.map(({ finding }) => finding)).map((best) => reduced.find(({ finding }) => finding === best)!);
}
