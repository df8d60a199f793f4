// From the command line to the tasks of a run.
import { isLatePass, optionsThrough } from '../../amdgpu/late-passes.ts';
import { Notes } from '../../passes/guard/notes.ts';
import { requireGpuUsed } from '../../passes/resolve.ts';
import type { CheckOptions } from '../../compare/comparison.ts';
import { definedFunctions, type Language } from '../../compare/program.ts';
import { InputError } from '../../support/errors.ts';
import type { CostSpec } from '../../passes/cost.ts';
import type { Pass } from '../../passes/pass.ts';
import type { ReferencePass } from '../../passes/reference/index.ts';
import { isAmdgpuTriple } from '../../llvm/triple.ts';
import { GENERIC_CPU, namesPass, optionsOf, overriding, type PassSpec, targetsGpu, withTripleOf } from '../../passes/spec.ts';
import { displayName, filesBelow, isFolder, programOf, readRunLines, readText } from '../../passes/input-files.ts';
import { KERNELS_SINCE } from '../../generate/llvm/gpu/kernels.ts';
import { isInterprocedural } from '../../generate/llvm/modules/audience.ts';
import { type FuzzTarget, type SeedFile, subjectOf } from '../units/target.ts';
import type { FuzzTask } from '../task.ts';

export interface FuzzRequest {
  readonly spec: PassSpec;
  readonly paths: readonly string[];
  readonly check: CheckOptions;
  readonly cost?: CostSpec;
  readonly commonPasses?: boolean;
  readonly kernels?: boolean;
  /** For each pass. */
  readonly programs?: number;
  readonly seconds?: number;
}

export interface FuzzPlan {
  readonly tasks: readonly FuzzTask[];
  readonly seconds?: number;
  /** What was not used of the seeds' `RUN:` lines. */
  readonly notes?: readonly string[];
  /** One of them could not be used at all. */
  readonly hasSkippedWork?: boolean;
  /** Set when no pass was named: what is known of each task's pass. */
  readonly references?: readonly ReferencePass[];
}

export const UNIT_PROGRAMS = 4096;
/** A command is started for each program, and `llc` takes milliseconds for each. A module has several functions. */
const SLOW_UNIT_PROGRAMS = { command: 128, compiler: 512, executed: 2048, machine: 2048, modules: 1024, kernels: 128 };
const SELF_TEST = { unitPrograms: 1024, mostPrograms: 64 * 1024, leastChecked: 100 };
const DEFAULT_SECONDS = 30;

/** The scalar, vector and interprocedural passes, with their shares of the time. The vectorisers are told to ignore the cost. */
const COMMON_PASSES: readonly (readonly [passes: string, share: number, ...toolOptions: string[]])[] = [
  ['instcombine', 16],
  ['instsimplify', 2],
  ['vector-combine', 2],
  ['slp-vectorizer', 2, '-slp-threshold=-100'],
  ['aggressive-instcombine', 1],
  ['reassociate', 1],
  ['correlated-propagation', 1],
  ['sccp', 1],
  ['gvn', 1],
  ['early-cse<memssa>', 0.5],
  ['bdce', 0.5],
  ['jump-threading', 0.5],
  ['simplifycfg<switch-range-to-icmp;switch-to-lookup;hoist-common-insts;sink-common-insts>', 1],
  ['constraint-elimination', 1],
  ['div-rem-pairs', 0.3],
  ['float2int', 0.3],
  ['dse', 0.5],
  ['memcpyopt', 0.5],
  ['sroa', 0.3],
  ['loop(indvars)', 1],
  ['loop-mssa(licm)', 0.5],
  ['loop(loop-idiom,loop-deletion)', 0.3],
  // A forced width would also allow it to reorder float arithmetic.
  ['loop-vectorize', 0.5, '-force-vector-width=2', '-hints-allow-reordering=false'],
  ['cgscc(inline)', 1],
  ['ipsccp', 0.5],
  ['globalopt', 0.5],
  ['cgscc(argpromotion)', 0.5],
  ['deadargelim', 0.3],
  ['cgscc(function-attrs),rpo-function-attrs', 0.7],
  ['attributor', 0.5],
  ['mergefunc', 0.3],
  ['default<O2>', 1],
  ['default<O3>', 0.5],
];
/** Vectorisers and others do nothing without a cost model. */
const COMMON_TARGET = 'x86_64-unknown-linux-gnu';

function commonSpec(given: PassSpec, passes: string, toolOptions: readonly string[]): PassSpec {
  const triple = given.triple ?? (given.gpu === undefined ? COMMON_TARGET : undefined);
  return { ...given, passes, triple, toolOptions: [...toolOptions, ...(given.toolOptions ?? [])] };
}

interface Seed extends SeedFile {
  readonly language: Language;
  readonly triple: string | undefined;
}

async function readSeeds(paths: readonly string[], spec: PassSpec): Promise<Seed[]> {
  const seeds: Seed[] = [];
  let functions = 0;
  for (const path of paths.flatMap((given) => (isFolder(given) ? filesBelow(given) : given))) {
    const [file, text] = [displayName(path), await readText(path, spec.llvm)];
    const program = await programOf(text, file, spec);
    functions += definedFunctions(program).length;
    seeds.push({ file, text, language: program.language, triple: program.triple });
  }
  if (paths.length > 0 && functions === 0) throw new InputError('the seeds define no function');
  return seeds;
}

/** The passes of the seeds' `RUN:` lines, each with the seeds that name it. */
async function specsOfSeeds(seeds: readonly Seed[], given: PassSpec, notes: Notes): Promise<{ spec: PassSpec; seeds: Seed[] }[]> {
  const groups = new Map<string, { spec: PassSpec; seeds: Seed[] }>();
  for (const seed of seeds) {
    const runs = await readRunLines(seed.text, given.llvm);
    notes.addRunLines(runs, seed.file);
    for (const run of runs) {
      if ('refused' in run || run.expectsFailure) continue;
      const spec = { ...withTripleOf(seed, overriding(run.spec, given)), language: seed.language };
      const key = JSON.stringify(spec);
      groups.set(key, { spec, seeds: [...(groups.get(key)?.seeds ?? []), seed] });
    }
  }
  return [...groups.values()];
}

async function selfTest({ spec, programs, seconds, check }: FuzzRequest, seeds: readonly Seed[]): Promise<FuzzPlan> {
  if (optionsOf({ ...spec, llvm: undefined }).length > 0) {
    throw new InputError('--mtriple and the options after -- would have no effect without a pass. Name one with --passes');
  }
  const { REFERENCE_PASSES: references } = await import('../../passes/reference/index.ts');
  const tasks = references.map(({ name, sound }): FuzzTask => ({
    name,
    target: { spec: { pass: name }, seeds, check },
    unitPrograms: SELF_TEST.unitPrograms,
    programs: programs ?? (seconds !== undefined ? Infinity : SELF_TEST.mostPrograms),
    share: 1,
    untilFound: !sound,
    untilChecked: sound && (programs ?? seconds) === undefined ? SELF_TEST.leastChecked : undefined,
  }));
  return { tasks, seconds, references };
}

interface Wanted {
  readonly spec: PassSpec;
  readonly seeds: readonly Seed[];
  readonly share?: number;
}

/** Without seeds, the only fit input for a late pass of llc is what the passes before it make of IR. */
function throughPipeline(spec: PassSpec, notes: Notes): PassSpec | undefined {
  const passes = spec.passes?.split(',').map((pass) => pass.trim()) ?? [];
  if (!targetsGpu(spec) || !isLatePass(passes[0] ?? '')) return undefined;
  const added = optionsThrough(passes);
  notes.add(
    `${passes[0]} needs the passes before it, so llc compiles IR with ${added.join(' ')}. A finding names the first pass that went wrong`,
  );
  return { ...spec, passes: undefined, toolOptions: [...added, ...(spec.toolOptions ?? [])] };
}

async function passesWanted({ spec, commonPasses, cost }: FuzzRequest, seeds: readonly Seed[], notes: Notes): Promise<Wanted[]> {
  if (commonPasses) {
    return COMMON_PASSES.map(([passes, share, ...toolOptions]) => ({
      spec: commonSpec(spec, passes, toolOptions),
      seeds,
      share,
    }));
  }
  if (!namesPass(spec) && !cost) {
    const wanted = await specsOfSeeds(seeds, spec, notes);
    if (wanted.length > 0 || notes.all.length > 0 || spec.triple === undefined || isAmdgpuTriple(spec.triple)) return wanted;
    return [{ spec: { ...spec, gpu: GENERIC_CPU }, seeds }];
  }
  const whole = seeds.length === 0 && !cost ? throughPipeline(spec, notes) : undefined;
  if (whole) return [{ spec: whole, seeds }];
  const language = seeds.every((seed) => seed.language === seeds[0].language) ? seeds[0]?.language : undefined;
  return [{ spec: { ...spec, language }, seeds }];
}

function unitProgramsFor(spec: PassSpec, pass: Pass): number {
  const { name, accepts } = pass;
  if (spec.command !== undefined) return SLOW_UNIT_PROGRAMS.command;
  if (pass.backend) return SLOW_UNIT_PROGRAMS.executed;
  if (name === 'llc') return SLOW_UNIT_PROGRAMS.compiler;
  if (isInterprocedural(pass)) return SLOW_UNIT_PROGRAMS.modules;
  return accepts === 'mir' ? SLOW_UNIT_PROGRAMS.machine : UNIT_PROGRAMS;
}

function requireTakesKernels({ name, accepts, backend, triple, llvmVersion = Infinity }: Pass): void {
  if (accepts !== 'llvm') throw new InputError(`--kernels makes IR, and ${name} runs on MIR. Give --mcpu alone for all of llc`);
  if (backend || (triple !== undefined && !isAmdgpuTriple(triple))) throw new InputError('--kernels is for AMDGPU targets');
  if (llvmVersion < KERNELS_SINCE) throw new InputError(`--kernels needs LLVM ${KERNELS_SINCE} or later`);
}

export async function planFuzz(request: FuzzRequest): Promise<FuzzPlan> {
  const { spec: given, check, programs, seconds, commonPasses, cost, kernels } = request;
  if (commonPasses && (given.pass ?? given.passes ?? given.command) !== undefined)
    throw new InputError('give either --common-passes or a pass');
  if (given.pass !== undefined && !cost && given.toolOptions?.length)
    throw new InputError('the options after -- would have no effect on a reference pass');
  if (!cost) await requireGpuUsed(given);
  const seeds = await readSeeds(request.paths, given);
  const notes = new Notes();
  const wanted = await passesWanted(request, seeds, notes);
  if (wanted.length === 0 && notes.all.length > 0) throw new InputError(`no RUN line of the seeds can be used. ${notes.all[0]}`);
  if (wanted.length === 0 && kernels) throw new InputError('--kernels needs a pass. Name one with --pass, --passes or --mcpu');
  if (wanted.length === 0) return selfTest(request, seeds);
  const tasks: FuzzTask[] = [];
  for (const { spec, seeds: own, share = 1 } of wanted) {
    const target: FuzzTarget = { spec, seeds: own, check, cost, kernels };
    const { pass } = await subjectOf(target);
    if (kernels) requireTakesKernels(pass);
    const unitPrograms = kernels ? SLOW_UNIT_PROGRAMS.kernels : unitProgramsFor(spec, pass);
    tasks.push({ name: pass.name, target, unitPrograms, programs: programs ?? Infinity, share });
  }
  return {
    tasks,
    notes: notes.all,
    hasSkippedWork: notes.hasSkippedWork,
    seconds: seconds ?? (programs === undefined ? DEFAULT_SECONDS : undefined),
  };
}
