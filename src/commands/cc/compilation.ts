// One source file on both sides of clang's optimiser, and the search for the step at which a function went wrong.
import type { CheckOptions, Comparison, Result } from '../../compare/comparison.ts';
import { comparePrograms } from '../../compare/pairs.ts';
import { parseProgram, printFunctionOf, type Program } from '../../compare/program.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { displayName } from '../../passes/input-files.ts';
import type { CompileJob } from '../../passes/toolchain/clang-jobs.ts';
import { optimisedIr, partlyOptimisedIr, unoptimisedIr } from '../../passes/toolchain/clang.ts';
import { throwIfCutOff } from '../../support/deadline.ts';
import type { CheckRecord } from '../check/record.ts';

export interface Compilation {
  readonly job: CompileJob;
  readonly file: string;
  /** The text of `before`. */
  readonly ir: string;
  readonly before: Program;
  readonly after: Program;
}

/** The first wrong step. */
export interface Culprit {
  /** It names the pass, and the function that the pass got wrong. */
  readonly record: CheckRecord;
  /** What the pass was given. */
  readonly input: Program;
}

export async function readClangOutput(text: string, file: string): Promise<Program> {
  return { ...(await parseProgram(text, `${file}.ll`, undefined, { isValid: true })), file };
}

export async function compile(job: CompileJob, source?: Uint8Array): Promise<Compilation> {
  const file = displayName(job.input);
  const ir = await unoptimisedIr(job, source);
  const optimised = await optimisedIr(job, ir);
  return { job, file, ir, before: await readClangOutput(ir, file), after: await readClangOutput(optimised, file) };
}

export const isNewFault = ({ verdict, knownClass }: Result): boolean => verdict === 'incorrect' && knownClass === undefined;

export function changesBetween(before: Program, after: Program, names?: readonly string[]): Comparison[] {
  return comparePrograms(before, after, names).filter(({ identical }) => !identical);
}

function firstFault(comparisons: readonly Comparison[], options: CheckOptions): Result | undefined {
  for (const comparison of comparisons) {
    const [result] = testComparisons([comparison], { ...options, guided: true, prove: false });
    if (isNewFault(result)) return result;
    // A check that was cut off must not pass for one that found nothing.
    throwIfCutOff();
  }
  return undefined;
}

/**
 * Bisects clang's own pipeline to a step before which `name` is right and after which it is wrong. The function that the
 * step changed may be another, which `name` calls. Undefined if testing does not find the fault again.
 */
export async function findCulprit(compilation: Compilation, name: string, options: CheckOptions): Promise<Culprit | undefined> {
  const { job, file, ir, before } = compilation;
  async function stateAt(limit?: number) {
    const { text, last } = await partlyOptimisedIr(job, ir, limit);
    const program = await readClangOutput(text, file);
    const fault = firstFault(changesBetween(before, program, [name]), { ...options, explain: false });
    return { program, last, fault };
  }

  let wrong = await stateAt();
  let right = { count: 0, program: before };
  while (wrong.fault && wrong.last && wrong.last.count - right.count > 1) {
    const count = (right.count + wrong.last.count) >> 1;
    const state = await stateAt(count);
    if (state.fault) wrong = state;
    else right = { count, program: state.program };
  }
  if (!wrong.fault || !wrong.last) return undefined;

  const { pass, perFunction } = wrong.last;
  const [input, output] = [right.program, wrong.program];
  const isEdited = (one: Comparison): boolean => printFunctionOf(input, one.name) !== printFunctionOf(output, one.name);
  const inStep = firstFault(changesBetween(input, output).filter(isEdited), { ...options, perFunction });
  const result = inStep ?? firstFault(changesBetween(before, output, [name]), options);
  if (!result) return undefined;
  const code = {
    before: printFunctionOf(inStep ? input : before, result.function),
    after: printFunctionOf(output, result.function),
  };
  return { record: { ...result, ...code, file, pass }, input };
}
