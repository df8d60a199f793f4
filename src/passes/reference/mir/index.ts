// Revisions of rewrites in AMDGPU's SIFoldOperands. docs/passes.md describes each.
import { findGpu, type Gpu } from '../../../amdgpu/gpus.ts';
import type { MirFunction, MirModule } from '../../../amdgpu/mir.ts';
import type { Pass, PassOutcome } from '../../pass.ts';
import { type ReferencePass, sound, unsound } from '../record.ts';
import type { FoldRules } from './fold-immediates.ts';

/** Undefined if nothing changes. */
type Rewrite = (fn: MirFunction, gpu: Gpu) => MirFunction | undefined;

function apply(rewrite: Rewrite, module: MirModule): PassOutcome {
  const gpu = findGpu(module.gpu ?? '');
  if (!gpu) return { kind: 'rejected', message: 'name a known GPU with --mcpu, as in --mcpu gfx900' };
  const functions = new Map([...module.functions].map(([name, fn]) => [name, rewrite(fn, gpu) ?? fn]));
  const isSame = [...functions].every(([name, fn]) => fn === module.functions.get(name));
  return isSame ? { kind: 'unchanged' } : { kind: 'changed', after: { ...module, functions } };
}

/** The rewrite is loaded when it first runs, so that passes on IR do not pay for it. */
function machinePass(name: string, load: () => Promise<Rewrite>): Pass {
  return {
    name,
    accepts: 'mir',
    options: ['--pass', name],
    async run(programs) {
      const rewrite = await load();
      return programs.map((program) => apply(rewrite, program as MirModule));
    },
  };
}

function folding(name: string, rules: FoldRules): Pass {
  return machinePass(name, async () => {
    const { foldImmediates } = await import('./fold-immediates.ts');
    return (fn, gpu) => foldImmediates(fn, gpu, rules);
  });
}

/** Sizes leave out the copy of an argument. Each unsound revision turns `x | -1` into x, which takes a move and an `or`. */
export const MIR_REFERENCE_PASSES: readonly ReferencePass[] = [
  unsound(folding('fold-imm-ignore-scc', { keepsLiveScc: false, refolds: false, orKeepsAllOnes: false }), 2),
  unsound(folding('fold-imm-direct', { keepsLiveScc: true, refolds: false, orKeepsAllOnes: false }), 2),
  unsound(folding('fold-imm-refold', { keepsLiveScc: true, refolds: true, orKeepsAllOnes: false }), 2),
  sound(folding('fold-imm-fixed', { keepsLiveScc: true, refolds: true, orKeepsAllOnes: true })),
  sound(machinePass('fold-zero-high-bits', async () => (await import('./zero-high-bits.ts')).foldZeroHighBits)),
];
