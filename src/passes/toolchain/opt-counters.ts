// Stops a pass after a number of its rewrites, with `-debug-counter`.
import type { Program } from '../../compare/program.ts';
import type { Rewrites } from '../pass.ts';
import type { Llvm } from './llvm.ts';
import { readOutput } from './opt-batch.ts';
import { leavesOf, parsePipeline, stepName } from './pipeline.ts';
import type { ToolOutcome } from './tool.ts';

/** Older releases count only if they were built with assertions. */
const COUNTS_SINCE = 22;

const COUNTERS = new Map([
  ['constraint-elimination', 'conds-eliminated'],
  ['div-rem-pairs', 'div-rem-pairs-transform'],
  ['dse', 'dse-memoryssa'],
  ['early-cse', 'early-cse'],
  ['instcombine', 'instcombine-visit'],
  ['slp-vectorizer', 'slp-vectorized'],
]);

type RunOpt = (options: readonly string[]) => Promise<ToolOutcome>;

/** Undefined unless the pipeline is one pass that has a counter. */
export async function countedRewrites(llvm: Llvm, passes: string, opt: RunOpt): Promise<Rewrites | undefined> {
  const [step, ...others] = leavesOf(parsePipeline(passes));
  const counter = step && others.length === 0 && llvm.version >= COUNTS_SINCE ? COUNTERS.get(stepName(step)) : undefined;
  if (counter === undefined) return undefined;
  const counted = await opt(['-disable-output', '-print-debug-counter']);
  const count = counted.kind === 'done' ? Number(new RegExp(`^${counter} *: \\{(\\d+)`, 'm').exec(counted.stderr)?.[1] ?? 0) : 0;

  async function after(first: number): Promise<Program | undefined> {
    // A range cannot be empty, so none are allowed by naming one that never comes.
    const allowed = [2 ** 30, 0][first] ?? `0-${first - 1}`;
    const outcome = await opt(['-S', `-debug-counter=${counter}=${allowed}`]);
    return outcome.kind === 'done' ? readOutput(outcome.stdout) : undefined;
  }
  return count > 1 ? { count, after } : undefined;
}
