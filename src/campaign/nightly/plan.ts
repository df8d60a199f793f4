// From a campaign's file to the pipelines that it fuzzes on this machine.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../../package.json' with { type: 'json' };
import { InputError } from '../../core/errors.ts';
import type { Pass } from '../../passes/pass.ts';
import { resolvePass } from '../../passes/resolve.ts';
import { optionsOf, type PassSpec } from '../../passes/spec.ts';
import { findLlvm, findTool, type Llvm } from '../../passes/toolchain/llvm.ts';
import { quoteWords } from '../../passes/toolchain/words.ts';
import { programOf } from '../files.ts';
import { planFuzz } from '../fuzz-plan.ts';
import type { FuzzTask } from '../fuzz.ts';
import { type Config, llvmFrom, type TargetConfig } from './config.ts';
import { hashOf, type Tolerance, type Tools } from './format.ts';

/** One pass or pipeline of a target, with its own sequence of units. */
export interface Pipeline extends FuzzTask {
  readonly owner: string;
  /** Its options without the LLVM, which name it from one run to the next. */
  readonly key: string;
  readonly pass: Pass;
  readonly tools: Tools;
  readonly share: number;
}

export interface Target {
  readonly name: string;
  readonly tools: Tools;
  /** Why it does not run here. */
  readonly skipped?: string;
  readonly pipelines: readonly Pipeline[];
  /** Tells one build of LLVM's main branch from the next, which have the same version. */
  readonly build?: string;
}

export interface Limits {
  /** Of one thread's heap, in megabytes. */
  readonly memory: number;
  readonly unitSeconds: number;
}

export interface Plan {
  readonly targets: readonly Target[];
  readonly pipelines: readonly Pipeline[];
  readonly seconds: number;
  readonly seed?: number;
  readonly limits: Limits;
  readonly corpus: readonly string[];
  readonly tolerated: Tolerance[];
  /** Of all that decides what a unit finds. */
  readonly fingerprint: string;
}

/** From the command line. `llvm` is for targets that name none. */
export interface Overrides {
  readonly llvm?: string;
  readonly seconds?: number;
  readonly programs?: number;
  readonly seed?: number;
}

export const REFUTE_VERSION: string = manifest.version;
const DEFAULT_SECONDS = 3600;
const EMPTY_FUNCTION = {
  llvm: 'define void @f() {\n  ret void\n}\n',
  mir: '---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n',
};

/** Throws if the pass cannot run at all, so that a broken tool does not pass for thousands of findings. */
export async function requireWorking(pass: Pass, spec: PassSpec): Promise<void> {
  if (pass.llvmVersion === undefined) return;
  const empty = await programOf(EMPTY_FUNCTION[pass.accepts], 'empty', spec);
  let [outcome] = await pass.run([empty]);
  // One slow moment of a busy machine should not cost a night.
  if (outcome.kind === 'hung') [outcome] = await pass.run([empty]);
  // A machine pass may insist on properties that the empty function lacks.
  if (outcome.kind === 'hung' || ('message' in outcome && pass.accepts === 'llvm')) {
    throw new InputError(
      `${outcome.kind === 'hung' ? 'the tool hangs' : 'the tool fails'} even on an empty function: ${outcome.message}`,
    );
  }
}

function buildOf(llvm: Llvm): string {
  const files = ['opt', 'llc'].flatMap((tool) => findTool(llvm, tool) ?? []).map((path) => statSync(path));
  return files.map(({ size, mtimeMs }) => `${size} ${mtimeMs}`).join();
}

async function tasksOf(target: TargetConfig, llvm: string | undefined, programs: number | undefined): Promise<FuzzTask[]> {
  const common = { llvm, triple: target.mtriple, gpu: target.mcpu, toolOptions: target.options };
  const named: PassSpec[] = [...new Set(target.pass)].map((pass) => ({ pass }));
  named.push(...[...new Set(target.passes)].map((passes) => ({ passes })));
  const tasks: FuzzTask[] = [];
  for (const way of named.length > 0 ? named : [{}]) {
    const check = { inputs: target.inputs, prove: target.prove };
    const plan = await planFuzz({
      spec: { ...common, ...way },
      paths: target.seeds,
      check,
      commonPasses: target['common-passes'],
      programs,
    });
    if (plan.references) throw new InputError('the seeds have no RUN line that names a pass');
    tasks.push(...plan.tasks);
  }
  return tasks;
}

async function planTarget(target: TargetConfig, config: Config, overrides: Overrides): Promise<Target> {
  const { name } = target;
  const own = { refute: REFUTE_VERSION, node: process.versions.node };
  let llvm: Llvm | undefined;
  try {
    if (!target.pass?.length) llvm = await findLlvm(target.llvm ?? (overrides.llvm && llvmFrom('.', overrides.llvm)));
  } catch (error) {
    const isAskedFor = target.llvm === undefined && overrides.llvm !== undefined;
    if (!target.optional || isAskedFor || !(error instanceof InputError)) throw error;
    return { name, tools: own, skipped: error.problem.replace(/ Install one .*/s, ''), pipelines: [] };
  }
  const tools = { ...own, llvm: llvm?.release };
  const tasks = await tasksOf(target, llvm?.name, overrides.programs ?? config.programs);
  const shares = tasks.reduce((sum, { share = 1 }) => sum + share, 0);
  const pipelines: Pipeline[] = [];
  for (const task of tasks) {
    const { spec, seeds, check } = task.target;
    const pass = await resolvePass(spec);
    await requireWorking(pass, spec);
    pipelines.push({
      ...task,
      pass,
      tools,
      target: { spec, check, seeds: seeds?.map(({ file, text }) => ({ file: basename(file), text })) },
      owner: name,
      key: [spec.tool, quoteWords(optionsOf({ ...spec, llvm: undefined }))].filter(Boolean).join(' '),
      share: (target.share * (task.share ?? 1)) / shares,
      unitPrograms: config['unit-programs'] ?? task.unitPrograms,
    });
  }
  return { name, tools, pipelines, build: llvm && buildOf(llvm) };
}

export async function planCampaign(config: Config, overrides: Overrides): Promise<Plan> {
  const targets: Target[] = [];
  for (const [index, target] of config.targets.entries()) {
    try {
      targets.push(await planTarget(target, config, overrides));
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`target ${target.name}: ${error.message}`, config.locate(['targets', index]))
        : error;
    }
  }
  const pipelines = targets.flatMap((target) => target.pipelines);
  const isCounted = (overrides.programs ?? config.programs) !== undefined;
  const essentials = [
    targets.map(({ name, tools, build }) => [name, tools.refute, tools.llvm, build]),
    pipelines.map(({ owner, key, target, programs, unitPrograms }) => [
      owner,
      key,
      hashOf(JSON.stringify(target), 16),
      programs,
      unitPrograms,
    ]),
  ];
  return {
    targets,
    pipelines,
    seconds: overrides.seconds ?? config.time ?? (isCounted ? Infinity : DEFAULT_SECONDS),
    seed: overrides.seed ?? config.seed,
    limits: { memory: config.memory, unitSeconds: config['unit-time'] },
    corpus: config.corpus ?? [fileURLToPath(new URL('../corpus', import.meta.resolve(manifest.name)))],
    tolerated: config.known,
    fingerprint: hashOf(JSON.stringify(essentials), 16),
  };
}
