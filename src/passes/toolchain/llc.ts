// The real `llc` as a pass: from IR to machine code, or machine passes on MIR.
import { findGpu, GPUS } from '../../amdgpu/gpus.ts';
import { InputError, Unsupported } from '../../support/errors.ts';
import { didYouMean } from '../../support/spelling.ts';
import type { Pass } from '../pass.ts';
import { optionsOf, type PassSpec } from '../spec.ts';
import { compilingPass } from './llc-compile.ts';
import { machinePass } from './llc-machine.ts';
import { DEFAULT_TRIPLE, Llc } from './llc-run.ts';
import type { Llvm } from './llvm.ts';
import { runTool, ToolUsageError } from './tool.ts';
import { isAmdgpuTriple } from '../../llvm/triple.ts';

/** llc only warns about a processor that it does not know, and then compiles for another. */
async function checkTarget(llvm: Llvm, { triple = DEFAULT_TRIPLE, gpu, confined }: PassSpec): Promise<void> {
  const Refusal = confined ? Unsupported : InputError;
  if (!isAmdgpuTriple(triple)) throw new Refusal(`machine IR is checked for AMDGPU (amdgcn) only, not for ${triple}`);
  if (gpu === undefined || (findGpu(gpu)?.since ?? Infinity) <= llvm.version) return;
  const outcome = await runTool(llvm, 'llc', [`-mtriple=${triple}`, `-mcpu=${gpu}`, '-filetype=null'], '');
  if (outcome.kind === 'done' && !outcome.stderr.includes('not a recognized processor')) return;
  const names = GPUS.filter(({ since }) => since <= llvm.version).map(({ name }) => name);
  const hint = findGpu(gpu)
    ? ` It needs LLVM ${findGpu(gpu)!.since}.`
    : didYouMean(gpu, names) || ` The GPUs include ${names.join(', ')}. For a processor, give --mtriple too.`;
  const message = `llc ${llvm.release} does not know the GPU \`${gpu}\`.${hint}`;
  // A GPU of a later release is no mistake in a test.
  throw findGpu(gpu) ? new Refusal(message) : new ToolUsageError(message);
}

export async function llcPass(llvm: Llvm, given: PassSpec): Promise<Pass> {
  const { triple, passes, language } = given;
  if (triple !== undefined && !isAmdgpuTriple(triple) && passes === undefined && language !== 'mir')
    return (await import('../native/pass.ts')).nativePass(llvm, { ...given, triple });
  const spec = { ...given, llvm: llvm.name };
  await checkTarget(llvm, spec);
  const llc = new Llc(llvm, spec);
  const common = { triple: spec.triple ?? DEFAULT_TRIPLE, gpu: spec.gpu, llvmVersion: llvm.version, options: optionsOf(spec) };
  return spec.passes !== undefined || spec.language === 'mir'
    ? { ...common, name: spec.passes ?? 'llc', accepts: 'mir', ...machinePass(llc, spec.passes) }
    : { ...common, name: 'llc', accepts: 'llvm', ...compilingPass(llc) };
}
