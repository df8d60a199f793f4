// What a report on a finding needs from the builds: the command that shows it, and the output that is right.
import { optionsOfTarget } from '../../amdgpu/syntax/target.ts';
import { printProgram } from '../../compare/program.ts';
import { unlessOutOfTime } from '../../support/deadline.ts';
import { resolvePass } from '../../passes/resolve.ts';
import { GENERIC_CPU, type PassSpec } from '../../passes/spec.ts';
import { DEFAULT_TRIPLE } from '../../passes/toolchain/llc-run.ts';
import { findLlvm, type Llvm } from '../../passes/toolchain/llvm.ts';
import { optArguments } from '../../passes/toolchain/opt-pipeline.ts';
import { pointerOptions, runTool } from '../../passes/toolchain/tool.ts';
import { programOf } from '../../passes/input-files.ts';
import type { Finding } from '../../findings/finding.ts';
import type { Reduced } from '../../findings/minimize/reduce.ts';
import type { Build } from '../../findings/subjects/regression.ts';
import type { Test } from './tests.ts';

export type ToolCommand = readonly [tool: 'opt' | 'llc', ...options: string[]];

export interface Evidence {
  readonly finding: Finding;
  /** Reads the input on standard input. There is none for a reference pass. */
  readonly command?: ToolCommand;
  /** What the good build makes of the input, and the command to put in a test. */
  readonly right?: { readonly output: string; readonly command: readonly string[] };
}

async function commandOn(llvm: Llvm, spec: PassSpec, { before, file, language, afterLanguage }: Finding): Promise<ToolCommand> {
  const { passes, toolOptions = [] } = spec;
  const pointers = pointerOptions(llvm, before);
  if (afterLanguage === 'llvm' && spec.tool === 'opt')
    return ['opt', '-S', ...optArguments(llvm, { ...spec, passes: passes! }), ...pointers];
  const program = await programOf(before, file, spec);
  const gpu = (spec.gpu === GENERIC_CPU ? undefined : spec.gpu) ?? (program.language === 'mir' ? program.gpu : undefined);
  const target = optionsOfTarget({ triple: spec.triple ?? program.triple ?? DEFAULT_TRIPLE, gpu });
  const form = language === 'mir' ? ['-x=mir', ...(passes === undefined ? [] : [`-run-pass=${passes}`])] : [];
  return ['llc', ...target, ...form, ...toolOptions, ...pointers, '-o', '-'];
}

export function usualCommandOf(tests: readonly Test[]): string[] | undefined {
  const spec = tests.flatMap(({ runs }) => runs).find((run) => 'spec' in run)?.spec;
  if (!spec) return undefined;
  const passes = spec.passes === undefined ? [] : [`-${spec.tool === 'opt' ? 'passes' : 'run-pass'}=${spec.passes}`];
  return [
    ...(spec.tool === 'opt' ? ['opt', '-S'] : ['llc', '-x=mir', '-o', '-']),
    ...passes,
    ...optionsOfTarget(spec),
    ...(spec.toolOptions ?? []),
  ];
}

async function rightOutput(
  good: Build,
  { spec, finding }: Reduced,
  runs: readonly string[] | undefined,
): Promise<Evidence['right']> {
  if (good.pass !== undefined) {
    const program = await programOf(finding.before, finding.file, spec);
    const [outcome] = await (await resolvePass(good)).run([program]);
    return runs && { command: runs, output: printProgram(outcome.kind === 'changed' ? outcome.after : program) };
  }
  const llvm = await findLlvm(good.llvm);
  const exact = await commandOn(llvm, spec, finding);
  // Tests say plain `instcombine` where they can, and every release reads that.
  for (const [tool, ...options] of [
    exact.map((word) => word.replaceAll('<no-verify-fixpoint>', '')) as unknown as ToolCommand,
    exact,
  ]) {
    const added = pointerOptions(llvm, finding.before);
    const outcome = await runTool(
      llvm,
      tool,
      options.filter((option) => !added.includes(option)),
      finding.before,
      spec,
    );
    if (outcome.kind === 'done') return { command: [tool, ...options], output: outcome.stdout };
  }
  return undefined;
}

/** `runs` is the command of the test that triage started from, which a reference pass stands for. */
export async function evidenceFor(reduced: Reduced, good: Build | undefined, runs?: readonly string[]): Promise<Evidence> {
  const { spec, finding } = reduced;
  const command = spec.pass === undefined ? await commandOn(await findLlvm(spec.llvm), spec, finding) : undefined;
  return { finding, command, right: good && (await rightOutput(good, reduced, command ?? runs).catch(unlessOutOfTime)) };
}
