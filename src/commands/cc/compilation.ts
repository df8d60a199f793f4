// One source file on both sides of clang's optimiser, and the search for the step at which a function went wrong.
import type { CheckOptions, Comparison, Result } from '../../compare/comparison.ts';
import { comparePrograms } from '../../compare/pairs.ts';
import { parseProgram, printFunctionOf, type Program } from '../../compare/program.ts';
import { testComparisons } from '../../decide/search/examine.ts';
import { displayName } from '../../passes/input-files.ts';
import type { CompileJob } from '../../passes/toolchain/clang-jobs.ts';
import { type LastStep, optimisedIr, partlyOptimisedIr, unoptimisedIr } from '../../passes/toolchain/clang.ts';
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

/** A step of the pipeline, with the module before and after it. */
export interface Turn extends LastStep {
  readonly input: Program;
  readonly output: Program;
}

/** Bisects clang's own pipeline to a step before which the module is right and after which it is wrong, if it ends wrong. */
export async function findTurn(
  { job, file, ir, before }: Compilation,
  isWrong: (program: Program, text: string) => boolean | Promise<boolean>,
): Promise<Turn | undefined> {
  async function stateAt(limit?: number) {
    const { text, last } = await partlyOptimisedIr(job, ir, limit);
    const program = await readClangOutput(text, file);
    return { program, wrongStep: (await isWrong(program, text)) ? last : undefined };
  }

  let { program: output, wrongStep: step } = await stateAt();
  let [input, right] = [before, 0];
  while (step && step.count - right > 1) {
    const count = (right + step.count) >> 1;
    const { program, wrongStep } = await stateAt(count);
    if (wrongStep) [output, step] = [program, wrongStep];
    else [input, right] = [program, count];
  }
  return step && { ...step, input, output };
}

function culpritOf({ pass, input, output }: Turn, result: Result | undefined, source = input): Culprit | undefined {
  if (!result) return undefined;
  const code = { before: printFunctionOf(source, result.function), after: printFunctionOf(output, result.function) };
  return { record: { ...result, ...code, file: input.file, pass }, input };
}

/** The function that the step itself got wrong, if testing finds one. */
export function culpritIn(turn: Turn, options: CheckOptions): Culprit | undefined {
  const { input, output, perFunction } = turn;
  const isEdited = ({ name }: Comparison): boolean => printFunctionOf(input, name) !== printFunctionOf(output, name);
  return culpritOf(turn, firstFault(changesBetween(input, output).filter(isEdited), { ...options, perFunction }));
}

/** The step that makes `name` wrong. It may have changed another function, which `name` calls. */
export async function findCulprit(compilation: Compilation, name: string, options: CheckOptions): Promise<Culprit | undefined> {
  const { before } = compilation;
  const faultIn = (program: Program, explain: boolean): Result | undefined =>
    firstFault(changesBetween(before, program, [name]), { ...options, explain });
  const turn = await findTurn(compilation, (program) => faultIn(program, false) !== undefined);
  return turn && (culpritIn(turn, options) ?? culpritOf(turn, faultIn(turn.output, true), before));
}
