import { findGpu } from '../amdgpu/gpus.ts';
import type { Language, Program } from '../compare/program.ts';
import { gpuOfTriple, isAmdgpuTriple } from '../llvm/triple.ts';

/** Names a pass in plain data, which can go to another thread. `resolvePass` makes the pass. */
export interface PassSpec {
  /** A reference pass. */
  readonly pass?: string;
  /** A pipeline for `opt`, or the passes for `llc -run-pass`. */
  readonly passes?: string;
  /** Any command that reads and writes programs. */
  readonly command?: string;
  /** By default it follows from the other fields. */
  readonly tool?: 'opt' | 'llc';
  /** Of the programs, if that is known. */
  readonly language?: Language;
  readonly llvm?: string;
  readonly triple?: string;
  /** The value of `--mcpu`, which may be a CPU too. */
  readonly gpu?: string;
  /** More options for `opt` or `llc`. */
  readonly toolOptions?: readonly string[];
  /** The spec comes from a file, so the tool runs in an empty folder. */
  readonly confined?: boolean;
}

/** As `--mcpu`, it leaves the choice of the processor to llc. */
export const GENERIC_CPU = 'generic';

export function namesPass({ pass, passes, command, tool, gpu, triple }: PassSpec): boolean {
  return (pass ?? passes ?? command ?? tool ?? gpu ?? gpuOfTriple(triple)) !== undefined;
}

/** The options of `refute` that give this spec. Those for the tool come last, after `--`. */
export function optionsOf({ pass, passes, command, llvm, triple, gpu, toolOptions = [] }: PassSpec): string[] {
  const named = Object.entries({ llvm, pass, passes, command, mtriple: triple, mcpu: gpu });
  return [
    ...named.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, value])),
    ...(toolOptions.length > 0 ? ['--', ...toolOptions] : []),
  ];
}

/** The pass of a `RUN:` line, with the LLVM, the target and the tool's options of the command line. */
export function overriding(own: PassSpec, { llvm, triple, gpu, toolOptions = [] }: PassSpec): PassSpec {
  const target = { triple: triple ?? own.triple, gpu: gpu ?? gpuOfTriple(triple) ?? own.gpu };
  return { ...own, ...target, llvm, toolOptions: [...(own.toolOptions ?? []), ...toolOptions] };
}

const isGpuName = (name: string | undefined): boolean =>
  name !== undefined && (name.startsWith('gfx') || findGpu(name) !== undefined);

export const targetsGpu = ({ gpu, triple }: PassSpec): boolean => isAmdgpuTriple(triple) || isGpuName(gpu);

const HOST_TRIPLE = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-unknown-linux-gnu`;

/**
 * Where llc compiles IR and no triple is named, it takes the module's. Without that it is AMDGPU if the processor looks like
 * a GPU, and the host for a `RUN:` line, as it is for llc itself.
 */
export function withTripleOf({ language, triple }: Pick<Program, 'language' | 'triple'>, spec: PassSpec): PassSpec {
  const isCompiled = language === 'llvm' && (spec.pass ?? spec.command ?? spec.passes) === undefined && spec.tool !== 'opt';
  if (!isCompiled || spec.triple !== undefined || isAmdgpuTriple(triple) || isGpuName(spec.gpu)) return spec;
  return { ...spec, triple: triple ?? (spec.confined ? HOST_TRIPLE : undefined) };
}
