// Decides slices and checks steps for `CheckPool`.
import { parseProgram, type Program } from '../../compare/program.ts';
import { StepReader } from '../../passes/toolchain/history/steps.ts';
import type { TaskContext } from '../../support/processes/pool-protocol.ts';
import { serve } from '../../support/processes/pool-worker.ts';
import { tuneFor } from '../../support/v8-flags.ts';
import { decideSlices, type Sides, type Slice } from './decide.ts';
import { FunctionHistory } from './history.ts';
import type { Assignment, ProgramText, SentProgram, StepsAssignment, Wish } from './pool.ts';
import type { CheckRecord } from './record.ts';

/** Those of the last assignment, which the next one often continues. */
let earlierPrograms = new Map<number, Program>();

/** Reports the results as they come. */
async function decide({ slices, options }: Assignment, context: TaskContext): Promise<void> {
  const programs = new Map<number, Program>();
  async function load({ key, small }: SentProgram): Promise<Program> {
    let program = programs.get(key) ?? earlierPrograms.get(key);
    if (!program) {
      const { text, file, target } = small ?? ((await context.fetchShared({ key } satisfies Wish)) as ProgramText);
      program = await parseProgram(text, file, target, { isValid: true });
    }
    programs.set(key, program);
    return program;
  }

  const parsed: Slice<Sides>[] = [];
  for (const { before, after, positions, ...rest } of slices) {
    parsed.push({ pairing: { ...rest, before: await load(before), after: await load(after) }, positions });
  }
  if (programs.size > 0) earlierPrograms = programs;
  for await (const results of decideSlices(parsed, options)) context.report(results);
}

/** It keeps the whole modules that it has read, and the next function most likely needs the same. */
let last: { readonly history: number; readonly reader: StepReader } | undefined;

function checkSteps({ request, steps, history }: StepsAssignment, context: TaskContext): Promise<CheckRecord[]> {
  const textBefore = (before: number): Promise<string | undefined> =>
    context.fetchShared({ key: history, before } satisfies Wish) as Promise<string | undefined>;
  if (last?.history !== history) last = { history, reader: new StepReader(textBefore) };
  return new FunctionHistory(request).check(last.reader.read(steps));
}

const tasks = { decide, checkSteps };
export type CheckTasks = typeof tasks;
export default serve(tasks);
tuneFor('checking');
