// Makes the pass that a spec names. The code of each kind of pass is loaded only when it is asked for.
import { InputError } from '../support/errors.ts';
import { didYouMean } from '../support/spelling.ts';
import type { Pass } from './pass.ts';
import type { PassSpec } from './spec.ts';
import { findLlvm, findTool, type Llvm } from './toolchain/llvm.ts';
import { isAmdgpuTriple, gpuOfTriple } from '../llvm/triple.ts';

const LANGUAGE_NAMES = { llvm: 'LLVM IR', mir: 'MIR' };

async function referencePass(name: string, { triple, gpu }: PassSpec): Promise<Pass> {
  const { REFERENCE_PASSES } = await import('./reference/index.ts');
  const pass = REFERENCE_PASSES.find((candidate) => candidate.name === name);
  // A target is for the programs that are generated.
  if (pass) return (triple ?? gpu) === undefined ? pass : { ...pass, triple: triple ?? pass.triple, gpu: gpu ?? pass.gpu };
  const names = REFERENCE_PASSES.map((candidate) => candidate.name);
  const hint = didYouMean(name, names) || ` For a pass of LLVM, use --passes. The reference passes are ${names.join(', ')}.`;
  throw new InputError(`there is no reference pass \`${name}\`.${hint}`);
}

/** For commands that generate programs. Those for a reference pass on IR can have a triple, but no processor. */
export async function requireGpuUsed({ pass, gpu }: PassSpec): Promise<void> {
  if (pass === undefined || gpu === undefined || (await referencePass(pass, {})).accepts === 'mir') return;
  throw new InputError(`--mcpu would have no effect on ${pass}, which runs on IR`);
}

async function toolFor(llvm: Llvm, spec: PassSpec): Promise<'opt' | 'llc'> {
  const { tool, passes, language, gpu, triple } = spec;
  if (tool) return tool;
  if (passes === undefined || language === 'mir') return 'llc';
  if (gpu === undefined && !isAmdgpuTriple(triple)) return 'opt';
  const kind =
    findTool(llvm, 'opt') && (await (await import('./toolchain/opt-pipeline.ts')).kindOfPipeline(llvm, { ...spec, passes }));
  if (language === undefined) return kind === 'machine' || (kind !== 'ir' && gpu !== undefined) ? 'llc' : 'opt';
  if (kind === 'machine')
    throw new InputError(`${passes} runs on machine code. Give it MIR, or check IR through llc with --mcpu alone`);
  return 'opt';
}

async function makePass(given: PassSpec): Promise<Pass> {
  const spec = { ...given, gpu: given.gpu ?? gpuOfTriple(given.triple) };
  if (spec.pass !== undefined) return referencePass(spec.pass, spec);
  if (spec.command !== undefined) return (await import('./toolchain/command.ts')).commandPass(spec.command, spec);
  if ((spec.passes ?? spec.gpu ?? spec.tool) === undefined)
    throw new InputError('name a pass with --pass, --passes, --mcpu or --command');
  (await import('./guard/passes.ts')).refuseBehaviourChangers(spec.passes ?? '');
  const llvm = await findLlvm(spec.llvm);
  if ((await toolFor(llvm, spec)) === 'opt') return (await import('./toolchain/opt.ts')).optPass(llvm, spec);
  return (await import('./toolchain/llc.ts')).llcPass(llvm, spec);
}

/** The same pass, with its tool named and old pass flags as a pipeline. */
export async function spelledOut(spec: PassSpec): Promise<PassSpec> {
  if ((spec.pass ?? spec.command) !== undefined) return spec;
  const llvm = await findLlvm(spec.llvm);
  const tool = await toolFor(llvm, spec);
  return tool === 'opt' ? (await import('./toolchain/opt-pipeline.ts')).withPipeline(llvm, { ...spec, tool }) : { ...spec, tool };
}

export async function resolvePass(spec: PassSpec): Promise<Pass> {
  const pass = await makePass(spec);
  if (spec.language !== undefined && spec.language !== pass.accepts) {
    throw new InputError(
      `${pass.name} runs on ${LANGUAGE_NAMES[pass.accepts]}, and the input is ${LANGUAGE_NAMES[spec.language]}`,
    );
  }
  return pass;
}
