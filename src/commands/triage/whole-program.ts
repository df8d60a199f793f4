// Runs a C or C++ program whole: its files linked, its constructors first, and what it prints kept.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONSTRUCTORS, structorsOf } from '../../llvm/analysis/symbol-graph.ts';
import { makeCall, makeInstruction, withFunctions } from '../../llvm/edit.ts';
import type { LlvmFunction, LlvmModule } from '../../llvm/ir.ts';
import { VOID } from '../../llvm/types.ts';
import { findTool, type Llvm } from '../../passes/toolchain/llvm.ts';
import { computeInTime } from '../../support/deadline.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { withTemporaryFolder } from '../../support/processes/leftovers.ts';
import { runProcess } from '../../support/processes/process.ts';
import { readClangOutput } from '../cc/compilation.ts';
import { execute, type Execution } from '../run/execute.ts';

export interface Behaviour {
  readonly execution: Execution;
  readonly output: string;
}

/** A few seconds' worth. A program that never ends must not use up the time. */
const MOST_BRANCHES = { plain: 200_000_000, audit: 2_000_000 };
const LONGEST_OUTPUT = 1 << 24;
const LINK_SECONDS = 600;
/** Registering a destructor and setting up the standard streams change nothing that the run can see. */
const PREPARATIONS = /^(?:__cxa_atexit|atexit|_ZNSt8ios_base4InitC1Ev)$/;

async function linked(llvm: Llvm, texts: readonly string[]): Promise<string> {
  if (texts.length === 1) return texts[0];
  const linker = findTool(llvm, 'llvm-link');
  if (linker === undefined) throw new Unsupported('several files without llvm-link');
  return withTemporaryFolder(async (folder) => {
    const paths = texts.map((_, index) => join(folder, `${index}.ll`));
    paths.forEach((path, index) => writeFileSync(path, texts[index]));
    const { status, stdout, stderr } = await runProcess(linker, ['-S', ...paths], { seconds: LINK_SECONDS });
    if (status !== 'succeeded') throw new InputError(`the files do not link: ${stderr.trim()}`);
    return stdout;
  });
}

function doingNothing(fn: LlvmFunction): LlvmFunction {
  const result = fn.result === VOID ? [] : [{ kind: 'zero', type: fn.result } as const];
  return { ...fn, blocks: [{ name: 'entry', instructions: [makeInstruction('ret', undefined, result)] }] };
}

/** The program with a `main` that first runs the constructors, as the loader would. Undefined if it has no `main`. */
export async function load(llvm: Llvm, texts: readonly string[]): Promise<LlvmModule | undefined> {
  const module = (await readClangOutput(await linked(llvm, texts), 'program')) as LlvmModule;
  const main = module.functions.get('main');
  if (!main?.blocks.length) return undefined;
  const calls = structorsOf(module, CONSTRUCTORS)
    .flatMap(({ name }) => module.functions.get(name) ?? [])
    .map((constructor) => makeCall(undefined, constructor, []));
  const idle = [...module.functions.values()].filter(({ name, blocks }) => PREPARATIONS.test(name) && blocks.length === 0);
  const [first, ...rest] = main.blocks;
  const blocks = [{ ...first, instructions: [...calls, ...first.instructions] }, ...rest];
  return withFunctions(module, ...idle.map(doingNothing), { ...main, blocks });
}

export function behaviourOf(module: LlvmModule, kind: keyof typeof MOST_BRANCHES = 'plain'): Behaviour {
  let output = '';
  const write = (bytes: Buffer): void => {
    if (output.length < LONGEST_OUTPUT) output += bytes.toString('latin1');
  };
  const options = { write, mostBranches: MOST_BRANCHES[kind], audits: kind === 'audit', stopsAtOthersVariables: true };
  const execution = computeInTime(() => execute(module, options));
  return { execution, output: output.slice(0, LONGEST_OUTPUT) };
}

/** Of a run that stopped early, only what it printed that far counts. */
export function behaveAlike(a: Behaviour, b: Behaviour): boolean {
  if (a.execution.kind === 'stopped' || b.execution.kind === 'stopped')
    return a.output.startsWith(b.output) || b.output.startsWith(a.output);
  return a.output === b.output && JSON.stringify(a.execution) === JSON.stringify(b.execution);
}
