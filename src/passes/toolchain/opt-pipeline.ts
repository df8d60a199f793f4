// From what a user or a `RUN:` line wrote to the pipeline that `opt` gets.
import { didYouMean } from '../../support/spelling.ts';
import type { PassSpec } from '../spec.ts';
import type { Llvm } from './llvm.ts';
import { optionListing } from './listing.ts';
import { leavesOf, mapLeaves, parsePipeline, passCatalogue, type PassUnit, printPipeline, stepName } from './pipeline.ts';
import { runTool, ToolUsageError } from './tool.ts';

/** Names that the old pass manager had. */
const RENAMED: ReadonlyMap<string, string> = new Map(
  Object.entries({
    'early-cse-memssa': 'early-cse<memssa>',
    functionattrs: 'function-attrs',
    'loop-unswitch': 'simple-loop-unswitch',
    lowerswitch: 'lower-switch',
    loweratomic: 'lower-atomic',
    lowerinvoke: 'lower-invoke',
    flattencfg: 'flatten-cfg',
    'rpo-functionattrs': 'rpo-function-attrs',
  }),
);
const NEED_MEMORY_SSA = new Set(['licm', 'lnicm', 'simple-loop-unswitch']);

/** Passes of the code generator that crash without a target, each with the first release whose new pass manager has it. */
const CODE_GENERATOR_PASSES: ReadonlyMap<string, number> = new Map(
  Object.entries({
    codegenprepare: 18,
    'select-optimize': 18,
    'interleaved-access': 18,
    'interleaved-load-combine': 18,
    'indirectbr-expand': 18,
    'expand-large-div-rem': 18,
    'expand-large-fp-convert': 18,
    'expand-memcmp': 18,
    expandmemcmp: Infinity,
    'atomic-expand': 19,
  }),
);
/** They take the profile summary for granted, and crash if nothing has computed it. */
const NEED_PROFILE_SUMMARY = new Set(['codegenprepare', 'select-optimize']);

/** Whether `withPipeline` may take a flag for a pass. `unit` is what the tool lists for that name. */
export function isOldPassFlag(flag: string, unit: PassUnit | undefined): boolean {
  return unit !== undefined || RENAMED.has(flag);
}

export function passNeedingTarget(passes: string): string | undefined {
  return leavesOf(parsePipeline(passes))
    .map(stepName)
    .find((name) => CODE_GENERATOR_PASSES.has(name));
}

function nested(name: string, unit: PassUnit): string {
  if (unit === 'loop') return `function(${NEED_MEMORY_SSA.has(name) ? 'loop-mssa' : 'loop'}(${name}))`;
  return unit === 'module' ? name : `${unit}(${name})`;
}

/** Turns `-O2` and old flags such as `-instcombine` into a pipeline, and gives a GPU its triple. */
export async function withPipeline(llvm: Llvm, given: PassSpec): Promise<PassSpec & { passes: string }> {
  const spec = { ...given, triple: given.triple ?? (given.gpu?.startsWith('gfx') ? 'amdgcn-amd-amdhsa' : undefined) };
  if (spec.passes !== undefined) return { ...spec, passes: spec.passes };
  const [catalogue, listing] = await Promise.all([passCatalogue(llvm), optionListing(llvm, 'opt')]);
  const steps: string[] = [];
  const toolOptions = spec.toolOptions?.filter((option) => {
    const flag = option.replace(/^--?/, '');
    const name = catalogue.has(flag) ? flag : (RENAMED.get(flag) ?? flag);
    const unit = /^(?:basicaa|scoped-noalias|.*-aa)$/.test(name) ? 'analysis' : catalogue.get(name.split('<')[0]);
    if (/^O[0-3sz]$/.test(name)) steps.push(`default<${name}>`);
    // The passes of a back end are listed among the old flags only.
    else if (unit === undefined && listing.get(flag)?.kind === 'pass') steps.push(flag);
    else if (unit === undefined || unit === 'machine') return true;
    else if (unit !== 'analysis') steps.push(nested(name, unit));
    return false;
  });
  return { ...spec, passes: steps.join(',') || 'verify', toolOptions };
}

/** From 18, a bare `instcombine` aborts if a second run would do more. That guards LLVM's tests, and is no fault. */
function spelledFor(llvm: Llvm, passes: string): string {
  const relaxed = llvm.version >= 18 ? 'instcombine<no-verify-fixpoint>' : 'instcombine';
  return printPipeline(
    mapLeaves(parsePipeline(passes), (step) =>
      /^instcombine(?:<no-verify-fixpoint>)?$/.test(step.text) ? { text: relaxed } : step,
    ),
  );
}

/** The options that make this release run the pipeline. */
function pipelineOptions(llvm: Llvm, passes: string): string[] {
  const names = leavesOf(parsePipeline(passes)).map(stepName);
  const needsOldManager = names.some((name) => llvm.version < (CODE_GENERATOR_PASSES.get(name) ?? 0));
  // A step with parameters has no old flag, and opt then says which pass it lacks.
  if (needsOldManager && !passes.includes('<')) return names.map((name) => `-${name}`);
  const summary = names.some((name) => NEED_PROFILE_SUMMARY.has(name)) ? 'require<profile-summary>,' : '';
  return [`-passes=${summary}${spelledFor(llvm, passes)}`];
}

/** The options of `opt` itself, but for those that choose its output. */
export function optArguments(llvm: Llvm, { passes, triple, gpu, toolOptions = [] }: PassSpec & { passes: string }): string[] {
  const target = Object.entries({ mtriple: triple, mcpu: gpu }).flatMap(([name, value]) =>
    value === undefined ? [] : `-${name}=${value}`,
  );
  return [...pipelineOptions(llvm, passes), ...target, ...toolOptions];
}

/** The pipeline as `opt` understands it. */
async function echoed(llvm: Llvm, spec: PassSpec & { passes: string }): Promise<string> {
  const options = [...optArguments(llvm, spec), '-disable-output', ...(llvm.version >= 14 ? ['-print-pipeline-passes'] : [])];
  const outcome = await runTool(llvm, 'opt', options, '', spec);
  return (outcome.kind === 'done' && outcome.stdout.trim()) || spec.passes;
}

/** Spells out `default<O2>` and the like, where this `opt` can. */
export async function expandPipeline(llvm: Llvm, spec: PassSpec & { passes: string }): Promise<string> {
  return /\b(?:default|lto|thinlto|fatlto)[\w-]*</.test(spec.passes) ? echoed(llvm, spec) : spec.passes;
}

/** A recent `opt` accepts the names of machine passes, and then crashes on them. */
export async function kindOfPipeline(llvm: Llvm, spec: PassSpec & { passes: string }): Promise<'ir' | 'machine' | 'unknown'> {
  try {
    return (await echoed(llvm, await withPipeline(llvm, { ...spec, toolOptions: [] }))).includes('machine-function(')
      ? 'machine'
      : 'ir';
  } catch (error) {
    if (error instanceof ToolUsageError) return 'unknown';
    throw error;
  }
}

export async function withSuggestion(llvm: Llvm, error: ToolUsageError): Promise<ToolUsageError> {
  const name = /unknown (?:\w+ )?pass(?: name)? '([^'<]+)/.exec(error.message)?.[1];
  if (name === undefined) return error;
  const catalogue = await passCatalogue(llvm);
  if (catalogue.get(name) === 'machine')
    return new ToolUsageError(`${name} is a machine pass. Give it MIR, or check IR through llc with --mcpu alone`);
  if (catalogue.has(name))
    return new ToolUsageError(`${error.message}. It runs on a ${catalogue.get(name)}, so write ${catalogue.get(name)}(${name})`);
  const names = [...catalogue].filter(([, unit]) => unit !== 'analysis' && unit !== 'machine').map(([known]) => known);
  const hint = /^O[0-3sz]$/.test(name)
    ? ` Did you mean default<${name}>?`
    : didYouMean(name, names) || ' `opt --print-passes` lists them.';
  return new ToolUsageError(`opt ${llvm.release} has no pass \`${name}\`.${hint}`);
}
