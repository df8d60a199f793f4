// From a campaign's file, or the options of `refute fuzz`, to the pipelines that are fuzzed on this machine.
import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import manifest from '../../../package.json' with { type: 'json' };
import { InputError, MissingTool } from '../../support/errors.ts';
import type { ReferencePass } from '../../passes/reference/index.ts';
import { optionsOf, type PassSpec } from '../../passes/spec.ts';
import { findLlvm, findTool, type Llvm } from '../../passes/toolchain/llvm.ts';
import { quoteWords } from '../../passes/toolchain/words.ts';
import type { Subject } from '../../findings/subjects/soundness.ts';
import { type FuzzRequest, planFuzz } from './tasks.ts';
import { subjectOf } from '../units/target.ts';
import type { FuzzTask } from '../task.ts';
import type { Limits } from '../runners/local.ts';
import { requireWorking } from './working-tool.ts';
import type { Config, TargetConfig } from './config.ts';
import type { Tolerance, Tools } from '../../findings/store/format.ts';
import { hashOf } from '../../findings/store/ids.ts';

/** One pass or pipeline of a target, with its own sequence of units. */
export interface Pipeline extends FuzzTask {
  readonly owner: string;
  /** Its options without the LLVM, which name it from one run to the next. */
  readonly key: string;
  readonly subject: Subject;
  readonly tools: Tools;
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

export interface Plan {
  readonly targets: readonly Target[];
  readonly pipelines: readonly Pipeline[];
  readonly seconds: number;
  readonly seed?: number;
  /** For a run that is not given a seed and does not resume. By default it comes from the date. */
  readonly newSeed?: number;
  readonly limits: Limits;
  readonly corpus: readonly string[];
  readonly tolerated: Tolerance[];
  /** Of all that decides what a unit finds. */
  readonly fingerprint: string;
  /** What was not used of the seeds' `RUN:` lines. */
  readonly notes: readonly string[];
  readonly hasSkippedWork?: boolean;
  /** Set when no pass was named: what is known of each pipeline's pass. */
  readonly references?: readonly ReferencePass[];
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

const OWN_TOOLS: Tools = { refute: REFUTE_VERSION, node: process.versions.node };

/** A version as it is, and a folder as a path that holds from anywhere. */
export function llvmFrom(folder: string, name: string): string {
  return /^\d+$/.test(name) ? name : resolve(folder, name);
}

function buildOf(llvm: Llvm): string {
  const files = ['opt', 'llc'].flatMap((tool) => findTool(llvm, tool) ?? []).map((path) => statSync(path));
  return files.map(({ size, mtimeMs }) => `${size} ${mtimeMs}`).join();
}

async function tasksOf(
  target: TargetConfig,
  llvm: string | undefined,
  programs: number | undefined,
  notes: string[],
): Promise<FuzzTask[]> {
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
      kernels: target.kernels,
      programs,
    });
    if (plan.references) throw new InputError('the seeds have no RUN line that names a pass');
    tasks.push(...plan.tasks);
    notes.push(...(plan.notes ?? []));
  }
  // Several late passes of llc are fuzzed by one pipeline.
  return [...new Map(tasks.map((task) => [JSON.stringify(task.target.spec), task])).values()];
}

/** The tasks divide `share` among them. */
async function targetOf(name: string, tasks: readonly FuzzTask[], share: number, llvm: Llvm | undefined): Promise<Target> {
  const tools = { ...OWN_TOOLS, llvm: llvm?.release };
  const shares = tasks.reduce((sum, task) => sum + task.share, 0);
  const pipelines: Pipeline[] = [];
  for (const task of tasks) {
    const { spec, seeds, check, cost, kernels } = task.target;
    const subject = await subjectOf(task.target);
    await requireWorking(subject.pass, spec);
    pipelines.push({
      ...task,
      subject,
      tools,
      target: { spec, check, cost, kernels, seeds: seeds?.map(({ file, text }) => ({ file: basename(file), text })) },
      owner: name,
      key: [spec.tool, quoteWords(optionsOf({ ...spec, llvm: undefined }))].filter(Boolean).join(' '),
      share: (share * task.share) / shares,
    });
  }
  return { name, tools, pipelines, build: llvm && buildOf(llvm) };
}

async function planTarget(target: TargetConfig, config: Config, overrides: Overrides, notes: string[]): Promise<Target> {
  const { name } = target;
  let llvm: Llvm | undefined;
  try {
    if (!target.pass?.length) llvm = await findLlvm(target.llvm ?? (overrides.llvm && llvmFrom('.', overrides.llvm)));
  } catch (error) {
    const isAskedFor = target.llvm === undefined && overrides.llvm !== undefined;
    if (!target.optional || isAskedFor || !(error instanceof InputError)) throw error;
    return { name, tools: OWN_TOOLS, skipped: error.problem.replace(/ Install one .*/s, ''), pipelines: [] };
  }
  const tasks = await tasksOf(target, llvm?.name, overrides.programs ?? config.programs, notes).catch((error) =>
    target.optional && error instanceof MissingTool ? error : Promise.reject(error),
  );
  if (tasks instanceof MissingTool) return { name, tools: OWN_TOOLS, skipped: tasks.problem, pipelines: [] };
  const resized = tasks.map((task) => ({ ...task, unitPrograms: config['unit-programs'] ?? task.unitPrograms }));
  return targetOf(name, resized, target.share, llvm);
}

function partsOf(targets: readonly Target[]): Pick<Plan, 'targets' | 'pipelines' | 'fingerprint'> {
  const pipelines = targets.flatMap((target) => target.pipelines);
  const essentials = [
    targets.map(({ name, tools, build }) => [name, tools.refute, tools.llvm, build]),
    pipelines.map(({ owner, key, target, programs, unitPrograms }) => {
      return [owner, key, hashOf(JSON.stringify(target), 16), programs, unitPrograms];
    }),
  ];
  return { targets, pipelines, fingerprint: hashOf(JSON.stringify(essentials), 16) };
}

export async function planCampaign(config: Config, overrides: Overrides): Promise<Plan> {
  const targets: Target[] = [];
  const notes: string[] = [];
  for (const [index, target] of config.targets.entries()) {
    try {
      targets.push(await planTarget(target, config, overrides, notes));
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(`target ${target.name}: ${error.message}`, config.locate(['targets', index]))
        : error;
    }
  }
  const isCounted = (overrides.programs ?? config.programs) !== undefined;
  return {
    ...partsOf(targets),
    seconds: overrides.seconds ?? config.time ?? (isCounted ? Infinity : DEFAULT_SECONDS),
    seed: overrides.seed ?? config.seed,
    limits: { memory: config.memory, unitSeconds: config['unit-time'] },
    corpus: config.corpus ?? [fileURLToPath(new URL('../corpus', import.meta.resolve(manifest.name)))],
    tolerated: config.known,
    notes: [...new Set(notes)],
  };
}

/** The target goes by its options, so that the findings of different commands in one folder stay apart. */
export async function planOneTarget(request: FuzzRequest, seed: number | undefined): Promise<Plan> {
  const { spec, commonPasses, cost, kernels } = request;
  const { tasks, seconds = Infinity, notes = [], hasSkippedWork, references } = await planFuzz(request);
  const switches = [commonPasses && '--common-passes', cost && '--cost', kernels && '--kernels'].flatMap((word) => word || []);
  const name = quoteWords(['fuzz', ...switches, ...optionsOf(spec)]);
  const usesLlvm = tasks.some(({ target }) => (target.spec.pass ?? target.spec.command) === undefined);
  const target = await targetOf(name, tasks, 1, usesLlvm ? await findLlvm(spec.llvm) : undefined);
  // Trying the reference passes is a self-test, so it is the same every time. Another run should try new programs.
  const newSeed = references ? 1 : Math.floor(Math.random() * 1e9);
  return {
    ...partsOf([target]),
    seconds,
    seed,
    newSeed,
    limits: {},
    corpus: [],
    tolerated: [],
    notes,
    hasSkippedWork,
    references,
  };
}
