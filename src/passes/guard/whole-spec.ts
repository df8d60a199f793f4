// The guard for a spec that comes as data, such as a queue's job. It runs whole or not at all.
import { InputError, Unsupported } from '../../support/errors.ts';
import { spelledOut } from '../resolve.ts';
import type { PassSpec } from '../spec.ts';
import type { ToolName } from '../toolchain/listing.ts';
import { readInvocation } from './invocation.ts';
import { spell } from './options.ts';

const refusalOf = (part: string): InputError => new InputError(`\`${part}\` could name a file or a program`);

async function requirePassesAndTarget({ tool = 'opt', passes, triple, gpu, llvm }: PassSpec): Promise<void> {
  const words = Object.entries({ passes, mtriple: triple, mcpu: gpu }).flatMap(([name, value]) =>
    value === undefined ? [] : spell({ name, value }),
  );
  const { leftOut } = await readInvocation(tool, words, llvm);
  if (leftOut.length > 0) throw refusalOf(leftOut[0]);
}

/** The word reaches the tool as it is, so it must be one harmless option in the guard's own spelling. */
async function requireOption(word: string, tool: ToolName, llvm: string | undefined): Promise<void> {
  const { spec } = await readInvocation(tool, ['-passes=verify', word], llvm);
  const target = Object.entries({ mtriple: spec.triple, mcpu: spec.gpu }).map(([name, value]) => value && spell({ name, value }));
  if (![...(spec.toolOptions ?? []), ...target].includes(word.replace(/^--/, '-'))) throw refusalOf(word);
}

/** Throws `InputError`, with `owner` for its place, unless the guard would hand on all of the spec. */
export async function requireHarmlessSpec(spec: PassSpec, owner: string): Promise<void> {
  if (spec.pass !== undefined) return;
  try {
    // Finding out which tool is meant may run the pipeline, so that is guarded first.
    await requirePassesAndTarget(spec);
    const { tool = 'opt' } = await spelledOut({ ...spec, toolOptions: [] });
    for (const word of spec.toolOptions ?? []) await requireOption(word, tool, spec.llvm);
  } catch (error) {
    if (!(error instanceof Unsupported || error instanceof InputError)) throw error;
    throw new InputError(`it cannot go through a queue: ${error.message}`, { file: owner });
  }
}
