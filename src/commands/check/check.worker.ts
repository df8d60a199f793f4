// Decides slices for `CheckPool`.
import { parseProgram, type Program } from '../../compare/program.ts';
import type { TaskContext } from '../../support/processes/pool-protocol.ts';
import { serve } from '../../support/processes/pool-worker.ts';
import { tuneFor } from '../../support/v8-flags.ts';
import { decideSlices, type Sides, type Slice } from './decide.ts';
import type { Assignment, ProgramText, SentProgram } from './pool.ts';

/** Those of the last assignment, which the next one often continues. */
let earlierPrograms = new Map<number, Program>();

/** Reports the results as they come. */
async function decide({ slices, options }: Assignment, context: TaskContext): Promise<void> {
  const programs = new Map<number, Program>();
  async function load({ key, small }: SentProgram): Promise<Program> {
    let program = programs.get(key) ?? earlierPrograms.get(key);
    if (!program) {
      const { text, file, target } = small ?? ((await context.fetchShared(key)) as ProgramText);
      program = await parseProgram(text, file, target, { isValid: true });
    }
    programs.set(key, program);
    return program;
  }

  const parsed: Slice<Sides>[] = [];
  for (const { before, after, positions, ...rest } of slices) {
    parsed.push({ pairing: { ...rest, before: await load(before), after: await load(after) }, positions });
  }
  earlierPrograms = programs;
  for await (const results of decideSlices(parsed, options)) context.report(results);
}

const tasks = { decide };
export type CheckTasks = typeof tasks;
export default serve(tasks);
tuneFor('checking');
