// From failures to minimal findings: first the pipeline is shortened, and then the code.
import type { CheckOptions } from '../../compare/comparison.ts';
import { unlessOutOfTime } from '../../support/deadline.ts';
import { shrinkAll, type ShrinkOptions } from '../../generate/shrink/descent.ts';
import { loadSpace } from '../../generate/spaces.ts';
import type { PassSpec } from '../../passes/spec.ts';
import { ToolUsageError } from '../../passes/toolchain/tool.ts';
import type { Failure, Subject } from '../subjects/soundness.ts';
import { distinctFindings, type Finding } from '../finding.ts';
import { CHECKS_PER_START_OF_A_TOOL, minimize } from './minimize.ts';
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
const FEW_INPUTS = [256, 2048];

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
    { shouldStop, onSmaller, leastBatch: subject.pass.backend ? CHECKS_PER_START_OF_A_TOOL : 0 },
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

/** Where code is run, each input of each candidate is dear. So they get the fewest with which the fault shows. */
async function withFewInputs({ spec, failure }: Fault, options: ReduceOptions): Promise<ReduceOptions> {
  const subject = await options.subjectFor(spec);
  if (!subject.pass.backend || options.check.inputs !== undefined) return options;
  for (const inputs of FEW_INPUTS) {
    const check = { ...options.check, inputs };
    const [again] = await subject.examine([failure.before], { ...check, explain: false, prove: false });
    if (again.failure) return { ...options, check };
  }
  return options;
}

async function reduceOne(fault: Fault, given: ReduceOptions): Promise<Reduced> {
  const options = (await withFewInputs(fault, given).catch(unlessOutOfTime)) ?? given;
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
