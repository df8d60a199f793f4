// The pass that a test is for, when the patch does not show its RUN lines.
import { basename } from 'node:path';
import type { PassSpec } from '../../passes/spec.ts';
import type { Llvm } from '../../passes/toolchain/llvm.ts';
import { passCatalogue } from '../../passes/toolchain/pipeline.ts';

/** Folders of llvm/test/Transforms whose names are not those of their passes. */
const FOLDERS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    CorrelatedValuePropagation: 'correlated-propagation',
    DeadStoreElimination: 'dse',
    IndVarSimplify: 'indvars',
    LoopStrengthReduce: 'loop-reduce',
    StraightLineStrengthReduce: 'slsr',
    PhaseOrdering: 'default<O2>',
    ConstantHoisting: 'consthoist',
    MergeFunc: 'mergefunc',
    ArgumentPromotion: 'argpromotion',
  }),
);

/** Folders of llvm/test/CodeGen whose code can be run. */
const BACK_ENDS: ReadonlyMap<string, string> = new Map(Object.entries({ X86: 'x86_64', AArch64: 'aarch64', RISCV: 'riscv64' }));

const COMMON_TARGET = { triple: 'amdgcn', gpu: 'gfx900' };

/** `SIFoldOperands.cpp` holds `si-fold-operands`. */
function passOfSource(path: string): string {
  return basename(path, '.cpp')
    .replace(/^(SI|GCN|AMDGPU)/, '$1-')
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase();
}

export async function guessPasses(path: string, sources: readonly string[], llvm: Llvm): Promise<PassSpec[]> {
  if (path.endsWith('.mir')) {
    return sources
      .filter((source) => /\/(?:AMDGPU|CodeGen)\/\w+\.cpp$/.test(source))
      .map((source) => ({ tool: 'llc', passes: passOfSource(source), ...COMMON_TARGET, confined: true }));
  }
  if (path.includes('CodeGen/AMDGPU/')) {
    return [{ tool: 'llc', ...COMMON_TARGET, toolOptions: path.includes('/GlobalISel/') ? ['-global-isel'] : [] }];
  }
  const triple = BACK_ENDS.get(/CodeGen\/(\w+)\//.exec(path)?.[1] ?? '');
  if (triple) return [{ tool: 'llc', triple, toolOptions: path.includes('/GlobalISel/') ? ['-global-isel'] : [] }];
  const folder = /Transforms\/(\w+)\//.exec(path)?.[1];
  if (folder === undefined) return [];
  const passes =
    FOLDERS.get(folder) ??
    [...(await passCatalogue(llvm)).keys()].find((name) => name.replaceAll('-', '') === folder.toLowerCase());
  return passes === undefined ? [] : [{ tool: 'opt', passes, confined: true }];
}
